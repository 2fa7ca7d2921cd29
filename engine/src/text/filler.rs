//! The words that make a question of a query without saying what it is about.

use std::ops::Range;

use super::fold::fold_char;

const ENGLISH: &[&str] = &[
    "a", "about", "an", "and", "are", "as", "at", "be", "been", "by", "can", "could", "did", "do", "does", "for",
    "from", "had", "has", "have", "how", "i", "in", "is", "it", "its", "me", "my", "of", "on", "or", "our", "s",
    "should", "that", "the", "their", "there", "these", "they", "this", "those", "to", "was", "we", "were", "what",
    "when", "where", "which", "who", "whom", "whose", "why", "will", "with", "would", "you", "your",
];

/// Chinese, Japanese and Korean question words, folded. Of two that start alike, the longer comes first.
const QUESTIONS: &[&str] = &[
    "为什么",
    "什么样",
    "什么时候",
    "是什么",
    "有什么",
    "什么",
    "怎么样",
    "怎么办",
    "怎么",
    "怎样",
    "如何",
    "为何",
    "何时",
    "何处",
    "何种",
    "有哪些",
    "哪些",
    "哪一个",
    "哪一",
    "哪个",
    "哪里",
    "哪儿",
    "哪种",
    "哪位",
    "哪",
    "是否",
    "能否",
    "多少",
    "多久",
    "请问",
    "是谁",
    "谁",
    "吗",
    "呢",
    "啥",
    "ですか",
    "ますか",
    "でしょうか",
    "どこ",
    "どの",
    "どんな",
    "どれ",
    "いつ",
    "なぜ",
    "무엇",
    "어떻게",
    "어디",
    "언제",
    "누구",
];

/// Whether a folded word is an English stop word, or a question word of Chinese, Japanese or Korean.
pub fn is_stop_word(word: &str) -> bool {
    ENGLISH.binary_search(&word).is_ok() || QUESTIONS.contains(&word)
}

/// Where `query` has question words of the scripts that have no spaces.
pub(super) fn question_words(query: &str) -> Vec<Range<usize>> {
    let (starts, folded): (Vec<usize>, Vec<char>) = query.char_indices().map(|(at, one)| (at, fold_char(one))).unzip();
    let mut found = Vec::new();
    let mut at = 0;
    while at < folded.len() {
        let stands_here = |word: &&&str| word.chars().enumerate().all(|(n, one)| folded.get(at + n) == Some(&one));
        let length = QUESTIONS.iter().find(stands_here).map_or(0, |word| word.chars().count());
        if length > 0 {
            found.push(starts[at]..starts.get(at + length).copied().unwrap_or(query.len()));
        }
        at += length.max(1);
    }
    found
}
