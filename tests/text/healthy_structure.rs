//! Code and data that repeat and are fine. Each is tried bare, in a fence and as tool-call arguments.

use crate::writer::{CHINESE, LATIN, Writer, rows};

#[rustfmt::skip]
pub(crate) fn cases() -> Vec<(&'static str, String)> {
    let rule = |left: &str, right: &str| format!("{left}{0}┼{0}┼{0}{right}\n", "─".repeat(40));
    vec![
        ("markdown table", rows(900, |i, w| format!("| {i} | {} | {} | none |\n", w.name(), w.pick(&["pass", "skip"])))),
        ("Chinese table", rows(400, |i, w| format!("| {i} | {} | 已完成。无需处理。 | 运维组 |\n", w.words(CHINESE, 2)))),
        ("feature matrix", rows(200, |_, w| format!("| {} | ✅ | ✅ | {} | ✅ | ✅ |\n", w.name(), w.pick(&["✅", "❌"])))),
        ("blank form", "|          |          |          |          |\n".repeat(60)),
        ("box table", rows(150, |_, w| format!("│ {:39}│ {:39}│ {:39}│\n{}", w.name(), "running", "team blue", rule("├", "┤")))),
        ("Kubernetes manifests", rows(80, |_, w| format!("---\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: {0}\n  namespace: production\nspec:\n  replicas: 2\n  template:\n    spec:\n      containers:\n        - name: {0}\n          imagePullPolicy: Always\n          ports:\n            - containerPort: 8080\n          resources:\n            limits:\n              cpu: 500m\n              memory: 256Mi\n          livenessProbe:\n            httpGet:\n              path: /health\n              port: 8080\n      restartPolicy: Always\n", w.name()))),
        ("stack overflow trace", "  File \"tree.py\", line 12, in walk\n    return walk(node.parent)\n".repeat(12)),
        ("translation file", rows(900, |_, w| format!("  \"settings.{}.title\": \"{}\",\n", w.name(), w.words(CHINESE, 3)))),
        ("identical placeholder cards", "<div class=\"card\">\n  <img src=\"placeholder.png\" alt=\"\">\n  <h3>Card title</h3>\n  <button class=\"primary\">Read more</button>\n</div>\n".repeat(8)),
        ("assembly", rows(64, |i, _| format!("mov eax, [esi+{}]\nadd ebx, eax\nrol ebx, 1\nnop\n", i * 4))),
        ("multiplication table", rows(900, |i, _| format!("{} × {} = {}\n", i / 30 + 1, i % 30 + 1, (i / 30 + 1) * (i % 30 + 1)))),
        ("identity matrix", rows(100, |i, _| format!("[{}1{}],\n", "0, ".repeat(i - 1), ", 0".repeat(100 - i)))),
        ("sparse grid", rows(25_000, |i, w| format!("{}{}", u8::from(w.below(40) == 0), if i % 20 == 0 { "\n" } else { " " }))),
        ("sudoku filled in step by step", rows(50, |step, _| rows(81, |cell, _| {
            let digit = if cell * 37 % 81 < 30 + step { ((cell * 4 + cell / 9) % 9 + 1).to_string() } else { ".".into() };
            digit + if cell % 9 == 0 { "\n" } else { " " }
        }) + "\n")),
        ("empty board", (". ".repeat(18) + ".\n").repeat(19)),
        ("tile map", "#".repeat(60) + "\n" + &format!("#{}#\n", ".".repeat(58)).repeat(28) + &"#".repeat(60)),
        ("emoji board", ("⬜⬛".repeat(8) + "\n" + &"⬛⬜".repeat(8) + "\n").repeat(8)),
        ("ASCII pyramid", rows(60, |i, _| format!("{}{}\n", " ".repeat(60 - i), "*".repeat(2 * i - 1)))),
        ("sequence diagram", rows(60, |_, w| format!("   |{0}|{0}|\n   |--- {1} --->|{0}|\n   |{0}|{0}|\n", " ".repeat(16), w.name()))),
        ("base64", rows(50_000, |i, w| char::from(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"[w.below(64)]).to_string() + if i % 76 == 0 { "\n" } else { "" })),
        ("base64 with padding of zeros", format!("UklGRiQIAABXQVZFZm10IBAAAAABAAEA{}==", "A".repeat(900))),
        ("DNA", rows(30_000, |i, w| w.pick(&["A", "C", "G", "T"]).to_owned() + if i % 60 == 0 { "\n" } else { "" })),
        ("counting", rows(5000, |i, _| format!("{i}, "))),
        ("counting by lines", rows(5000, |i, _| format!("{i}\n"))),
        ("FizzBuzz", rows(1000, |i, _| match (i % 3, i % 5) { (0, 0) => "FizzBuzz".into(), (0, _) => "Fizz".into(), (_, 0) => "Buzz".into(), _ => i.to_string() } + "\n")),
        ("recurring decimal", format!("1/7 = 0.{}", "142857".repeat(170))),
    ]
}

/// So uniform that it passes unasked only as a file, or on a retry.
#[rustfmt::skip]
pub(crate) fn uniform() -> Vec<(&'static str, String)> {
    vec![
        ("YAML that only counts", rows(300, |i, _| format!("- name: worker-{i}\n  role: worker\n  enabled: true\n  restart: always\n"))),
        ("shell commands", rows(200, |i, _| format!("scp build.tar deploy@node{i}:/srv/app\n"))),
        ("CSS", rows(400, |i, _| format!(".column-{i} {{\n  display: flex;\n  align-items: center;\n  justify-content: space-between;\n}}\n"))),
        ("HTML cards", rows(200, |i, _| format!("<div class=\"card\">\n  <h3>Product {i}</h3>\n  <p>\n    A short description goes here. Replace it before launch.\n  </p>\n  <button>Add to cart</button>\n</div>\n"))),
        ("chess board in HTML", "<div class=\"light\"></div>\n<div class=\"dark\"></div>\n".repeat(32)),
        ("numbered Python tests", rows(200, |i, _| format!("def test_case_{i}(client):\n    # The page must load for a visitor who is not signed in.\n    response = client.get(PAGES[{i}])\n    assert response.ok\n\n"))),
        ("similar tests", rows(300, |i, w| format!("test('rounds case {i}', () => {{\n  const cart = new Cart()\n  cart.add(item({}))\n  expect(cart.valid).toBe(true)\n  expect(cart.errors).toEqual([])\n}})\n\n", w.below(50)))),
        ("tab-separated values", rows(1000, |i, _| format!("{i}\tCustomer {i}\tactive\tstandard plan\n"))),
        ("table of sentences", rows(120, |i, _| format!("| {i} | Nothing was found. No action is needed. The owner was told. | Closed. |\n"))),
        ("table without outer bars", rows(300, |i, _| format!("Week {i} | Review the open tickets | Not started\n"))),
    ]
}

/// Too much of the same to pass unasked, each with the count that was asked for.
#[rustfmt::skip]
pub(crate) fn on_request() -> Vec<(&'static str, usize, String)> {
    let hex = |w: &mut Writer, bytes: usize| (0..bytes).map(|_| format!("{:02x}", w.below(256))).collect::<String>();
    vec![
        ("table that only counts", 900, rows(900, |i, _| format!("| {i} | nightly check number {i} of the storefront | passed without remarks |\n"))),
        ("log of one message", 600, rows(600, |i, _| format!("10:{:02}:{:02} WARN the connection to the upstream server was refused, will try again\n", i / 60, i % 60))),
        ("CSV", 3000, rows(3000, |i, w| format!("{i},{},{}.{:02},EUR,settled\n", w.name(), w.below(900), w.below(100)))),
        ("CSV that only counts", 2000, rows(2000, |i, _| format!("{i},Customer {i},active,standard plan,north region\n"))),
        ("JSON on one line", 2500, rows(2500, |i, _| format!(r#"{{"id":{i},"name":"item {i}","enabled":true,"tags":["new","sale"]}},"#))),
        ("indented JSON", 800, rows(800, |i, _| format!("  {{\n    \"id\": {i},\n    \"status\": \"waiting for review\",\n    \"note\": \"Nothing to report. Check again later.\",\n    \"owner\": null\n  }},\n"))),
        ("SQL inserts", 1500, rows(1500, |i, _| format!("INSERT INTO accounts (id, login, state) VALUES ({i}, 'user{i}', 'active');\n"))),
        ("log", 2000, rows(2000, |i, w| format!("2031-04-02T10:{:02}:{:02}Z INFO request served in {} ms\n", i / 60, i % 60, w.below(90)))),
        ("getters with comments", 200, rows(200, |_, w| format!("/**\n * Returns the current value of this field.\n * The result is never null.\n * Callers must hold the lock.\n */\npublic String get{0}() {{\n  return this.{0};\n}}\n\n", w.name()))),
        ("gettext catalogue", 500, rows(500, |i, w| format!("#: views.py:{}\n#, python-format\nmsgid \"{}\"\nmsgstr \"\"\n\n", i * 7, w.words(LATIN, 3)))),
        ("SVG", 1200, rows(1200, |i, _| format!("<rect x=\"{}\" y=\"{}\" width=\"10\" height=\"10\" fill=\"black\"/>\n", i % 40 * 10, i / 40 * 10))),
        ("lockfile", 600, rows(600, |_, w| format!("[[package]]\nname = \"{}\"\nversion = \"1.{}.0\"\nsource = \"registry\"\nchecksum = \"{}\"\n\n", w.name(), w.below(9), hex(w, 32)))),
        ("one change in many files", 150, rows(150, |_, w| format!("--- a/src/{0}.js\n+++ b/src/{0}.js\n@@ -1,4 +1,4 @@\n-// Copyright the authors. All rights reserved.\n+// Released under the terms of the MIT licence.\n import {{ log }} from './log.js'\n", w.name()))),
        ("truth table", 256, rows(256, |i, _| format!("{:08b}", i - 1).replace('0', "false ").replace('1', "true ") + "\n")),
        ("grid of zeros", 64, ("0 ".repeat(63) + "0\n").repeat(64)),
        ("array of zeros", 2500, format!("[{}0]", "0, ".repeat(2500))),
        ("hex dump of zeros", 1500, rows(1500, |i, _| format!("{:08x}  {} |................|\n", i * 16, "00 ".repeat(16)))),
        ("codons", 5000, rows(5000, |_, w| (0..3).map(|_| w.pick(&["A", "C", "G", "U"])).collect::<String>() + " ")),
    ]
}
