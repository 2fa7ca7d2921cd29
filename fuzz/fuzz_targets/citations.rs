//! Any answer: what is found in it lies inside it, in order, and so does each match of a quotation.
#![no_main]

use libfuzzer_sys::fuzz_target;
use sourcebook_engine::citations::find_citations;
use sourcebook_engine::text::quote::{Folded, Quotation, Rules};

fuzz_target!(|answer: &str| {
    let findings = find_citations(answer);
    assert!(findings.citations.is_sorted_by_key(|citation| citation.span.start));
    for citation in &findings.citations {
        assert!(answer.get(citation.span.clone()).is_some_and(|written| !written.is_empty()));
        assert!(answer.get(citation.supports.clone()).is_some());
        assert!(citation.target.written.is_char_boundary(citation.target.start));
    }

    let folded = Folded::new(answer, Rules::Quotation);
    assert!(findings.quotes.is_sorted_by_key(|quote| quote.span.start));
    for quote in &findings.quotes {
        assert!(answer.get(quote.span.clone()).is_some() && answer.get(quote.lead_in.clone()).is_some());
        let mut candidates = quote.candidates.iter().flat_map(|tied| &tied.citations);
        assert!(candidates.all(|index| *index < findings.citations.len()));
        for parts in Quotation::new(&quote.words).find_all(&folded) {
            assert!(parts.is_sorted_by(|a, b| a.end <= b.start));
            assert!(parts.into_iter().all(|part| answer.get(part).is_some()));
        }
    }
});
