//! Shows what each part of the stream detector is worth, and how its weights do on a source that they were not
//! fitted to. Usage: `npm run bench:fit -- CORPUS`.

mod corpus;
mod figures;
mod search;

#[path = "../../tests/text/healthy_prose.rs"]
mod healthy_prose;
#[path = "../../tests/text/healthy_structure.rs"]
mod healthy_structure;
#[path = "../../tests/text/loops.rs"]
mod loops;
#[path = "../../tests/text/sample.rs"]
mod sample;
#[path = "../../tests/text/swept_healthy.rs"]
mod swept_healthy;
#[path = "../../tests/text/swept_loops.rs"]
mod swept_loops;
#[path = "../../tests/text/writer.rs"]
mod writer;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use dsh_unloop::detect::text::Params;

use corpus::{Labelled, SESSIONS};
use figures::{Figures, GENERATED, Prepared, judge, prepare};
use search::{Search, describe};

/// A part of the detector, and the parameters that switch it off.
const ABLATIONS: [(&str, Params); 17] = {
    let (all, never) = (Params::DEFAULT, f32::INFINITY);
    [
        ("the cycle rule", Params { cycle_share: never, ..all }),
        ("the stale-prose rule", Params { prose_limit: never, ..all }),
        ("the stale-output rule", Params { any_limit: never, ..all }),
        ("the memory of words", Params { word_memory: 0.0, ..all }),
        ("slots", Params { slot: 0.0, ..all }),
        ("the rehash rule", Params { rehash_limit: never, ..all }),
        ("the rehash limit's growth", Params { rehash_growth: 0.0, ..all }),
        ("the weight of counters and run-on text", Params { mechanical: 1.0, ..all }),
        ("the fresh start under a new heading", Params { topic: all.segment, ..all }),
        ("the discount for a series", Params { repeated_case: 1.0, ..all }),
        ("the discount for short segments", Params { segment: 0.0, ..all }),
        ("the wait for a lack of progress", Params { suspicion: 1.0, ..all }),
        ("the discount for numbered items", Params { numbered: never, ..all }),
        ("the wait for a third copy", Params { cycle_share: 0.0, ..all }),
        ("the allowance for a final copy", Params { copy: never, ..all }),
        ("longer runs for code and data", Params { code_run: all.prose_run, data_run: all.prose_run, ..all }),
        ("what was asked", Params { item_size: 0.0, ..all }),
    ]
};

fn main() -> ExitCode {
    let [folder] = &std::env::args_os().skip(1).collect::<Vec<_>>()[..] else {
        eprintln!("Name one corpus folder.\nUsage: npm run bench:fit -- CORPUS");
        return ExitCode::from(2);
    };
    // npm runs a script in the package's folder, but a relative path is meant from where npm was called.
    let folder = PathBuf::from(std::env::var_os("INIT_CWD").unwrap_or_default()).join(folder);
    let mut texts = match corpus::read(&folder) {
        Ok(texts) => texts,
        Err(error) => {
            eprintln!("Cannot read the corpus in {}: {error}", folder.display());
            return ExitCode::from(2);
        }
    };
    let generated = sample::healthy().into_iter().chain(sample::looping());
    texts.extend(generated.map(|sample| Labelled {
        id: sample.family.into(),
        source: GENERATED.into(),
        sample,
    }));
    let prepared = prepare(&texts, &Params::DEFAULT);
    ablate(&texts, &prepared);
    leave_one_source_out(&prepared);
    ExitCode::SUCCESS
}

fn print_header(title: &str, first_column: &str) {
    println!("\n## {title}\n\n| {first_column} | {} |\n{}|", Figures::HEADER, "|---".repeat(8));
}

fn ablate(texts: &[Labelled], prepared: &[Prepared]) {
    print_header("The shipped weights, with one part switched off", "without");
    let shipped = judge(prepared, &Params::DEFAULT);
    println!("| nothing | {} |", Figures::of(shipped.iter().copied()));
    for (part, params) in ABLATIONS {
        let reads_alike =
            (params.word_memory, params.slot) == (Params::DEFAULT.word_memory, Params::DEFAULT.slot);
        let outcomes =
            if reads_alike { judge(prepared, &params) } else { judge(&prepare(texts, &params), &params) };
        println!("| {part} | {} |", Figures::of(outcomes));
    }
    let wrong = shipped.iter().filter(|(text, offset)| text.sample.cut.is_some() != offset.is_some());
    println!(
        "\nMissed or falsely cut: {}",
        wrong.map(|(text, _)| text.id.as_str()).collect::<Vec<_>>().join(", ")
    );
}

fn leave_one_source_out(prepared: &[Prepared]) {
    print_header("Each source under weights that were fitted without it", "source");
    let mut sources: BTreeSet<_> = prepared.iter().map(|prepared| prepared.text.source.as_str()).collect();
    sources.retain(|&source| source != GENERATED && source != SESSIONS);
    let sources: Vec<_> = sources.into_iter().chain([SESSIONS]).collect();
    let (mut search, mut all) = (Search::new(prepared, &sources), Vec::new());
    for &source in &sources {
        let mut outcomes = judge(prepared, &search.fit(Some(source)));
        outcomes.retain(|(text, _)| text.source == source);
        println!("| {source} | {} |", Figures::of(outcomes.iter().copied()));
        all.extend(outcomes);
    }
    println!("| all | {} |", Figures::of(all));
    let fitted = search.fit(None);
    println!("\nFitted to every source: {}\n| {} |", describe(fitted), Figures::of(judge(prepared, &fitted)));
    println!("Shipped: {}", describe(Params::DEFAULT));
}
