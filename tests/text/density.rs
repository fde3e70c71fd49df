use dsh_unloop::detect::text::{density, lines};
use proptest::prelude::*;

use crate::seeded;
use crate::writer::units;

fn naive_lines(text: &str) -> Vec<&str> {
    let is_blank = |c: char| c == '\u{feff}' || c.is_whitespace() && c != '\u{85}';
    text.split('\n').map(|line| line.trim_matches(is_blank)).filter(|line| !line.is_empty()).collect()
}

fn naive_density(text: &str, window: usize) -> f64 {
    let lines = naive_lines(text);
    if lines.len() < window {
        return 0.0;
    }
    let share = |end: usize| {
        let view = &lines[end.saturating_sub(window)..end];
        let repeated = view.iter().filter(|line| view.iter().filter(|other| other == line).count() > 1);
        repeated.count() as f64 / view.len() as f64
    };
    (1..=lines.len()).map(share).sum::<f64>() / lines.len() as f64
}

#[test]
fn known_densities() {
    assert_eq!(density(&units(&"</parameter>\n".repeat(1729)), 12), 0.9994216310005783);
    assert_eq!(density(&units(&"a\nb\nc\n".repeat(10)), 12), 0.8766666666666667);
    assert_eq!(density(&units(&"a\n".repeat(11)), 12), 0.0);
    assert_eq!(density(&[], 12), 0.0);
    assert_eq!(density(&units("a\na"), usize::MAX), 0.0);
}

#[test]
fn every_character_is_trimmed_as_in_javascript() {
    for character in ('\0'..='\u{ffff}').filter(|&character| character != '\n') {
        let text = format!("{character}x{character}");
        assert_eq!(lines(&units(&text)).next().unwrap(), units(naive_lines(&text)[0]), "{character:?}");
    }
}

/// Few distinct lines, some of which differ in one inner letter only, which a sampled hash does not see.
fn repetitive_text() -> impl Strategy<Value = String> {
    let line = "[ \t\u{3000}\u{feff}\u{85}]{0,2}([ab好🙂]{0,2}|x[abc]xxxxxxxxxxxxxx|y{60,70})[ \r]{0,1}";
    prop::collection::vec(line, 0..200).prop_map(|lines| lines.join("\n"))
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn density_equals_the_naive_formula(text in repetitive_text(), window in prop_oneof![1..20usize, 4..=100usize]) {
        prop_assert_eq!(density(&units(&text), window).to_bits(), naive_density(&text, window).to_bits());
    }

    #[test]
    fn lines_equal_the_naive_split(text in repetitive_text()) {
        let found: Vec<_> = lines(&units(&text)).map(String::from_utf16_lossy).collect();
        prop_assert_eq!(found, naive_lines(&text));
    }
}
