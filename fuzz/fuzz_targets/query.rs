//! A query on the first line and a text after it: passages are exact slices, in order of score, and never overlap.
#![no_main]

use libfuzzer_sys::fuzz_target;
use sourcebook_engine::text::{Chunking, Query, Ranker};

fuzz_target!(|input: &str| {
    let (words, text) = input.split_once('\n').unwrap_or((input, input));
    let query = Query::new(words);
    for found in query.matches(text) {
        assert!(text.get(found).is_some_and(|found| !found.is_empty()));
    }

    let ranking = Ranker::of_text(text, &[], Chunking { size: 100, overlap: 20 }).search(&query, 5);
    let line_of = |at: usize| 1 + text.as_bytes()[..at].iter().filter(|byte| **byte == b'\n').count() as u32;
    assert!(ranking.passages.len() <= 5);
    assert!(ranking.passages.is_sorted_by(|a, b| a.score >= b.score));
    for (nth, passage) in ranking.passages.iter().enumerate() {
        let range = &passage.range;
        assert_eq!(passage.text, text[range.clone()]);
        assert_eq!((passage.start_line, passage.end_line), (line_of(range.start), line_of(range.end - 1)));
        assert!(passage.score.is_finite());
        let mut earlier = ranking.passages[..nth].iter().map(|other| &other.range);
        assert!(earlier.all(|other| other.end <= range.start || range.end <= other.start));
    }
});
