//! Finds each document's nearest neighbours through an inverted index, so the work grows with the documents and not
//! with their pairs.

use rayon::prelude::*;

use super::keywords::Keywords;

const NEIGHBOURS: usize = 4;
/// A term leads only to the documents in which it weighs most.
const LONGEST_POSTINGS: usize = 128;
const LEAST_SIMILARITY: f32 = 0.04;
/// A neighbour is at least this share as similar as the nearest.
const LEAST_SHARE_OF_NEAREST: f32 = 0.3;

/// Two documents that share keywords.
#[derive(Debug, Clone, Copy)]
pub(super) struct Link {
    /// Less than `target`.
    pub(super) source: usize,
    pub(super) target: usize,
    /// The cosine of their keyword vectors.
    pub(super) weight: f32,
}

/// Links every document to its nearest few, each pair once and in order.
pub(super) fn nearest(keywords: &Keywords) -> Vec<Link> {
    let mut postings: Vec<Vec<(u32, f32)>> = vec![Vec::new(); keywords.keys.len()];
    for (vector, document) in keywords.vectors.iter().zip(0..) {
        vector.iter().for_each(|keyword| postings[keyword.term as usize].push((document, keyword.weight)));
    }
    postings.iter_mut().for_each(|list| keep_heaviest(list, LONGEST_POSTINGS));

    let neighbours_of = |scores: &mut Vec<f32>, document: usize| {
        let mut met = Vec::new();
        for keyword in &keywords.vectors[document] {
            for &(other, weight) in &postings[keyword.term as usize] {
                if scores[other as usize] == 0.0 {
                    met.push(other);
                }
                scores[other as usize] += keyword.weight * weight;
            }
        }
        let scored = met.into_iter().map(|other| (other, std::mem::take(&mut scores[other as usize])));
        let mut near: Vec<_> =
            scored.filter(|&(other, score)| other as usize != document && score >= LEAST_SIMILARITY).collect();
        keep_heaviest(&mut near, NEIGHBOURS);
        let least = near.iter().map(|&(_, score)| score).fold(0.0, f32::max) * LEAST_SHARE_OF_NEAREST;
        near.into_iter().filter(move |&(_, score)| score >= least).map(move |(other, score)| Link {
            source: document.min(other as usize),
            target: document.max(other as usize),
            weight: score.min(1.0),
        })
    };
    let count = keywords.vectors.len();
    let mut links: Vec<Link> =
        (0..count).into_par_iter().map_init(|| vec![0.0; count], neighbours_of).flatten_iter().collect();
    links.sort_by(|a, b| (a.source, a.target).cmp(&(b.source, b.target)).then(b.weight.total_cmp(&a.weight)));
    links.dedup_by_key(|link| (link.source, link.target));
    links
}

fn keep_heaviest(documents: &mut Vec<(u32, f32)>, most: usize) {
    if documents.len() > most {
        documents.select_nth_unstable_by(most, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        documents.truncate(most);
    }
}
