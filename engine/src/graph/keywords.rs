//! Weighs each document's terms against the other documents', which is what tells a subject from boilerplate.

use rustc_hash::FxHashMap;

use super::terms::Terms;

/// How many of a document's terms take part in links.
const VECTOR_TERMS: usize = 32;
/// A keyword that is shown has at least this share of the weight of the best.
const LEAST_SHOWN_SHARE: f32 = 0.3;
/// How much more a keyword counts towards a topic's name when it is in a title.
const TITLE_STRESS: f32 = 3.0;

/// A term of a document, with its weight among all documents.
#[derive(Debug, Clone, Copy)]
pub(super) struct Keyword<'a> {
    /// Numbers the term among all documents.
    pub(super) term: u32,
    pub(super) spelling: &'a str,
    pub(super) weight: f32,
}

/// Every document's keywords.
pub(super) struct Keywords<'a> {
    /// For each document: strongest first, and scaled to unit length.
    pub(super) vectors: Vec<Vec<Keyword<'a>>>,
    /// The key of each term.
    pub(super) keys: Vec<&'a str>,
}

impl<'a> Keywords<'a> {
    pub(super) fn weigh(documents: &[&'a Terms]) -> Self {
        let mut numbers: FxHashMap<&str, u32> = FxHashMap::default();
        let mut keys = Vec::new();
        let mut holders: Vec<u32> = Vec::new();
        let mut vectors: Vec<Vec<Keyword>> = Vec::with_capacity(documents.len());
        for terms in documents {
            let keywords = terms.iter().map(|term| {
                let number = *numbers.entry(term.key).or_insert_with(|| {
                    keys.push(term.key);
                    holders.push(0);
                    keys.len() as u32 - 1
                });
                holders[number as usize] += 1;
                Keyword { term: number, spelling: term.spelling, weight: term.weight }
            });
            vectors.push(keywords.collect());
        }

        let rarities: Vec<f32> =
            holders.iter().map(|&holders| rarity(holders as f32, documents.len() as f32)).collect();
        for vector in &mut vectors {
            vector.iter_mut().for_each(|keyword| keyword.weight *= rarities[keyword.term as usize]);
            vector.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            vector.truncate(VECTOR_TERMS);
            let length = vector.iter().map(|keyword| keyword.weight.powi(2)).sum::<f32>().sqrt();
            vector.iter_mut().for_each(|keyword| keyword.weight /= length);
        }
        Self { vectors, keys }
    }

    /// Up to `most` of a document's keywords.
    pub(super) fn of_document(&self, document: usize, most: usize) -> Vec<String> {
        self.shown(&self.vectors[document], most)
    }

    /// Up to `most` of the keywords that two documents share.
    pub(super) fn shared(&self, first: usize, second: usize, most: usize) -> Vec<String> {
        let in_both = |keyword: &Keyword<'a>| {
            let other = self.vectors[second].iter().find(|other| other.term == keyword.term)?;
            Some(Keyword { weight: (keyword.weight * other.weight).sqrt(), ..*keyword })
        };
        let mut shared: Vec<_> = self.vectors[first].iter().filter_map(in_both).collect();
        shared.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        self.shown(&shared, most)
    }

    /// For each group of documents, up to `most` keywords that many of its members have, and few others.
    ///
    /// Words in `titles` count for more: what else the members share may be only their template.
    pub(super) fn of_groups(&self, groups: &[Vec<usize>], titles: &[&str], most: usize) -> Vec<Vec<String>> {
        let stressed = |document: usize| {
            let title = titles[document].to_lowercase();
            self.vectors[document].iter().map(move |keyword| {
                let stress = if holds(&title, &keyword.spelling.to_lowercase()) { TITLE_STRESS } else { 1.0 };
                Keyword { weight: keyword.weight * stress, ..*keyword }
            })
        };
        let stressed: Vec<Vec<Keyword>> =
            (0..self.vectors.len()).map(|document| stressed(document).collect()).collect();
        let mut everywhere = vec![0.0; self.keys.len()];
        for keyword in stressed.iter().flatten() {
            everywhere[keyword.term as usize] += keyword.weight;
        }
        let of_group = |members: &Vec<usize>| {
            let mut mentions: Vec<Keyword> = members.iter().flat_map(|&member| &stressed[member]).copied().collect();
            mentions.sort_unstable_by_key(|keyword| (keyword.term, keyword.spelling));
            let sum = |same: &[Keyword<'a>]| {
                let spellings = same.chunk_by(|a, b| a.spelling == b.spelling);
                let commonest = spellings.max_by_key(|alike| alike.len()).unwrap_or(same)[0];
                let total: f32 = same.iter().map(|keyword| keyword.weight).sum();
                let spread = (same.len() as f32 - 0.8).powf(0.25);
                let weight = total * spread * (total / everywhere[commonest.term as usize]).sqrt();
                // Sums lie further apart than the weights that `shown` is made for.
                Keyword { weight: weight.sqrt(), ..commonest }
            };
            let shared = mentions.chunk_by(|a, b| a.term == b.term).filter(|same| same.len() > 1);
            let mut summed: Vec<_> = shared.map(sum).collect();
            summed.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            self.shown(&summed, most)
        };
        groups.iter().map(of_group).collect()
    }

    /// The strongest of `ranked`, less those that repeat a stronger one, as 线程 does 线程池.
    fn shown(&self, ranked: &[Keyword], most: usize) -> Vec<String> {
        let least = ranked.first().map_or(0.0, |best| best.weight * LEAST_SHOWN_SHARE);
        let mut chosen: Vec<&Keyword> = Vec::new();
        for keyword in ranked.iter().take_while(|keyword| keyword.weight >= least) {
            let key = self.keys[keyword.term as usize];
            let repeats = |other: &&Keyword| {
                let other = self.keys[other.term as usize];
                holds(other, key) || holds(key, other)
            };
            if !chosen.iter().any(repeats) {
                chosen.push(keyword);
            }
            if chosen.len() == most {
                break;
            }
        }
        chosen.iter().map(|keyword| keyword.spelling.to_owned()).collect()
    }
}

/// Whether `part` is in `whole`, other than as some letters of a word.
fn holds(whole: &str, part: &str) -> bool {
    let is_edge = |beside: Option<char>| !part.is_ascii() || !beside.is_some_and(|one| one.is_ascii_alphanumeric());
    whole
        .match_indices(part)
        .any(|(at, _)| is_edge(whole[..at].chars().next_back()) && is_edge(whole[at + part.len()..].chars().next()))
}

/// Inverse document frequency, for a term that `holders` of `total` documents have.
///
/// It levels off for the rarest terms, which are mostly identifiers and slips. It all but vanishes for a term that
/// nearly every document has, once there are enough documents to tell boilerplate from a common subject.
fn rarity(holders: f32, total: f32) -> f32 {
    let inverse = ((total + 4.0) / (holders + 1.0 + total / 200.0)).ln().max(0.01);
    if total >= 5.0 && holders > 0.8 * total { inverse / 4.0 } else { inverse }
}
