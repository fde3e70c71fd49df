//! Tells a counter, which is no news, from a value, which is.

/// How far back, in units, the previous count may stand.
const REACH: usize = 4096;
const SLOTS: usize = 256;

/// The numbers written lately, and where.
#[derive(Debug, Default)]
pub(super) struct Numbers {
    recent: Vec<Option<(u32, u32)>>,
}

impl Numbers {
    /// Whether `number`, in the row at `offset`, continues a count. Past the first number of a row it must also
    /// be fresh, or every small number in a calculation would pass for a counter.
    pub(super) fn is_counter(&mut self, number: u32, offset: usize, is_first: bool) -> bool {
        self.recent.resize(SLOTS, None);
        let age = |number: u32| {
            let (kept, at) = self.recent[number as usize % SLOTS]?;
            Some((offset as u32).wrapping_sub(at) as usize).filter(|age| kept == number && *age <= REACH)
        };
        let counts =
            age(number.wrapping_sub(1)).is_some() && (is_first || age(number).is_none_or(|age| age == 0));
        self.recent[number as usize % SLOTS] = Some((number, offset as u32));
        counts
    }
}

/// The value of one Chinese numeral: a digit, or ten, a hundred or a thousand.
#[inline]
pub(super) fn numeral(unit: u16) -> Option<u32> {
    Some(match char::from_u32(unit.into())? {
        '零' | '〇' => 0,
        '一' => 1,
        '二' => 2,
        '三' => 3,
        '四' => 4,
        '五' => 5,
        '六' => 6,
        '七' => 7,
        '八' => 8,
        '九' => 9,
        '十' => 10,
        '百' => 100,
        '千' => 1000,
        _ => return None,
    })
}

/// The number that the Chinese numerals at the start of `text` spell, and how many units they take.
pub(super) fn chinese_number(text: &[u16]) -> (u32, usize) {
    let (mut total, mut digits, mut length) = (0u32, 0u32, 0);
    for value in text.iter().map_while(|&unit| numeral(unit)) {
        if value < 10 {
            digits = digits.wrapping_mul(10).wrapping_add(value);
        } else {
            total = total.wrapping_add(digits.max(1).wrapping_mul(value));
            digits = 0;
        }
        length += 1;
    }
    (total.wrapping_add(digits), length)
}
