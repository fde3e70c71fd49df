//! Which language to write in.

use crate::config::LanguageChoice;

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
    /// The language of a person's message, if it has words. Chinese requests often carry English code
    /// or logs, so one Chinese character outweighs several English words.
    pub fn of(text: &str) -> Option<Self> {
        let count = |first, last| text.chars().filter(|c| (first..=last).contains(c)).count();
        let (han, kana) = (count('\u{4e00}', '\u{9fff}'), count('\u{3040}', '\u{30ff}'));
        let words = text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()).count();
        let is_chinese = han * 2 > words.min(40) && kana * 4 < han;
        text.chars().any(char::is_alphabetic).then_some(if is_chinese { Self::Zh } else { Self::En })
    }

    /// This language, unless the config names another.
    pub fn unless(self, choice: LanguageChoice) -> Self {
        match choice {
            LanguageChoice::Auto => self,
            LanguageChoice::En => Self::En,
            LanguageChoice::Zh => Self::Zh,
        }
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
}
