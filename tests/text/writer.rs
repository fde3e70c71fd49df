//! Seeded, made-up text: prose in several scripts, names and numbers.

pub(crate) struct Script {
    pub(crate) name: &'static str,
    letters: std::ops::RangeInclusive<char>,
    word_length: (usize, usize),
    gap: &'static str,
    stop: &'static str,
}

pub(crate) const LATIN: &Script = &SCRIPTS[0];
pub(crate) const CHINESE: &Script = &SCRIPTS[1];
pub(crate) const SCRIPTS: [Script; 8] = [
    Script { name: "Latin", letters: 'a'..='z', word_length: (2, 9), gap: " ", stop: ". " },
    Script { name: "Chinese", letters: '乐'..='咸', word_length: (1, 3), gap: "", stop: "。" },
    Script { name: "Cyrillic", letters: 'а'..='я', word_length: (2, 10), gap: " ", stop: ". " },
    Script { name: "Arabic", letters: 'ب'..='غ', word_length: (2, 7), gap: " ", stop: ". " },
    Script { name: "Japanese", letters: 'あ'..='ん', word_length: (1, 4), gap: "", stop: "。" },
    Script { name: "Korean", letters: '가'..='닣', word_length: (1, 4), gap: " ", stop: ". " },
    Script { name: "Thai", letters: 'ก'..='ฮ', word_length: (2, 6), gap: "", stop: " " },
    Script { name: "Devanagari", letters: 'क'..='ह', word_length: (2, 7), gap: " ", stop: "। " },
];

pub(crate) struct Writer(pub(crate) u64);

impl Writer {
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 33) as usize % bound
    }

    pub(crate) fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.below(choices.len())]
    }

    fn spell(&mut self, script: &Script, length: usize) -> String {
        let (first, last) = (*script.letters.start() as usize, *script.letters.end() as usize);
        (0..length).filter_map(|_| char::from_u32((first + self.below(last - first + 1)) as u32)).collect()
    }

    /// A word that has not been used before.
    pub(crate) fn name(&mut self) -> String {
        self.spell(LATIN, 7)
    }

    /// A word from a fixed vocabulary, in which a few are common and most are rare.
    pub(crate) fn word(&mut self, script: &Script) -> String {
        let commonness = 2 << self.below(11);
        let mut speller = Writer(self.below(commonness) as u64);
        let (shortest, longest) = script.word_length;
        let length = shortest + speller.below(longest - shortest + 1);
        speller.spell(script, length)
    }

    pub(crate) fn words(&mut self, script: &Script, count: usize) -> String {
        (0..count).map(|_| self.word(script)).collect::<Vec<_>>().join(script.gap)
    }

    /// `line` for 1 to `count`, joined.
    pub(crate) fn lines(&mut self, count: usize, mut line: impl FnMut(usize, &mut Self) -> String) -> String {
        (1..=count).map(|index| line(index, self)).collect()
    }

    /// Whole sentences, at least `units` long.
    pub(crate) fn prose(&mut self, script: &Script, units: usize) -> String {
        let (mut text, mut length) = (String::new(), 0);
        while length < units {
            let count = 6 + self.below(14);
            let sentence = self.words(script, count) + script.stop + self.pick(&["", "", "", "\n\n"]);
            length += sentence.chars().count();
            text += &sentence;
        }
        text
    }
}

/// `row` for 1 to `count`, joined.
pub(crate) fn rows(count: usize, row: impl FnMut(usize, &mut Writer) -> String) -> String {
    Writer(count as u64).lines(count, row)
}

pub(crate) fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

/// `text` as the arguments of a call that writes it to a file.
pub(crate) fn as_arguments(text: &str) -> String {
    serde_json::json!({ "path": "out.txt", "content": text }).to_string()
}

/// JSON with everything outside ASCII as `\uXXXX`.
pub(crate) fn ascii_escaped(json: &str) -> String {
    let escape =
        |unit: u16| if unit < 0x80 { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") };
    json.encode_utf16().map(escape).collect()
}
