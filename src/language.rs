//! Which language to write in.

use std::ops::RangeInclusive;

const HAN: RangeInclusive<char> = '\u{4e00}'..='\u{9fff}';
const KANA: RangeInclusive<char> = '\u{3040}'..='\u{30ff}';
const COMMON_ENGLISH: [&str; 12] =
    ["the", "a", "an", "of", "to", "and", "is", "it", "that", "this", "you", "please"];
const LONGEST_LOG_LINE: usize = 200;
const OPENING: usize = 80;

/// A language that notices exist in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    /// English.
    #[default]
    En,
    /// Simplified Chinese.
    Zh,
}

impl Language {
    /// The language of a person's message, if it has words. A Chinese request often comes with English
    /// code or logs, so only the lines that read as sentences count, and English counts by its commonest words.
    pub fn of(text: &str) -> Option<Self> {
        let count = |script: RangeInclusive<char>| text.chars().filter(|c| script.contains(c)).count();
        let han = if text.is_ascii() { 0 } else { count(HAN) };
        if han == 0 {
            return text.chars().any(char::is_alphabetic).then_some(Self::En);
        }
        let kana = count(KANA);
        let is_common = |word: &&str| COMMON_ENGLISH.iter().any(|common| common.eq_ignore_ascii_case(word));
        let (mut words, mut common) = (0, 0);
        for line in text.lines() {
            let of_line = || line.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
            let is_sentence = line.trim_end().ends_with(['.', '?', '!']) || line.len() > LONGEST_LOG_LINE;
            words += of_line().count();
            common += if is_sentence { of_line().filter(is_common).count() } else { 0 };
        }
        let opening = text.trim_start().lines().next().unwrap_or_default();
        let opens_in_chinese = opening.chars().take(OPENING).filter(|c| HAN.contains(c)).count() * 4
            > opening.chars().take(OPENING).count();
        let is_chinese = kana * 4 < han && han * 2 > words.min(40) && (opens_in_chinese || han > common);
        Some(if is_chinese { Self::Zh } else { Self::En })
    }

    /// The one of two wordings that is in this language.
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::En => english,
            Self::Zh => chinese,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_words_of_the_message() {
        let cases = [
            ("fix the build", Some(Language::En)),
            ("继续", Some(Language::Zh)),
            ("帮我修一下 npm test: cannot find module", Some(Language::Zh)),
            ("why does the page show 好 instead of a tick?", Some(Language::En)),
            ("設定を直してください", Some(Language::En)),
            ("1", None),
        ];
        for (text, language) in cases {
            assert_eq!(Language::of(text), language, "{text}");
        }
    }

    #[test]
    fn a_quotation_does_not_switch_the_language() {
        let english = "The importer drops the last field of a row, and it has done so since May. ";
        let (chinese, log) =
            ("导入程序会丢掉每行的最后一个字段，", "  at parseRow (src/import/rows.js:41:9)\n");
        for size in [3, 20, 120, 1000] {
            let around = english.repeat(size);
            for quoted in [1, 2, size / 10] {
                let quoted = chinese.repeat(quoted.min(size / 3));
                for text in [format!("{around}{quoted}"), format!("{around}\n{quoted}\n{around}")] {
                    assert_eq!(Language::of(&text), Some(Language::En), "{size}: {quoted}");
                }
            }
            let request = format!("{chinese}请按这份日志找出原因\n{}", log.repeat(size));
            assert_eq!(Language::of(&request), Some(Language::Zh), "{size}");
        }
    }
}
