//! Finds a complete CVSS assessment: its version, its base score and its base vector.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::excerpt::Excerpt;
use super::{OpenReason, Support, Verdict};
use crate::research::request::{Claim, ValueKind};

/// How far before the vector, in characters, its score and its label may stand.
const REACH: usize = 500;

/// Each version's base metrics, with the values that they take.
const VERSION_2: &str = "AV:LAN AC:HML Au:MSN C:NPC I:NPC A:NPC";
const VERSION_3: &str = "AV:NALP AC:LH PR:NLH UI:NR S:UC C:HLN I:HLN A:HLN";
const VERSION_4: &str = "AV:NALP AC:LH AT:NP PR:NLH UI:NPA VC:HLN VI:HLN VA:HLN SC:HLN SI:HLN SA:HLN";

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

static VECTOR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:CVSS:(3\.[01]|4\.0)/)?((?:[A-Za-z]{1,3}:[A-Za-z]{1,5}/){5,}[A-Za-z]{1,3}:[A-Za-z]{1,5})")
});
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u:CVSS)[ :-]?(?:(?i-u:version) ?|版本 ?|[vV])?([234](?:\.[01x])?)(?:[^0-9.]|\.?$|\.[^0-9])")
});
static SCORE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:(?i-u:base score|cvss-b(?: score)?|cvss[ v0-9.x]{0,6}score)|(?:基础|基本|CVSS[ v0-9.]{0,6})(?:评分|分数|得分))(?:(?-u:\s)|[:：|*]|is|of|为)*([0-9]+(?:\.[0-9]+)?)",
    )
});
static CVE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)CVE-[0-9]{4}-[0-9]{4,}"));

/// `hits` are the places of each required phrase.
pub fn find(text: &str, claim: &Claim, hits: &[Vec<Range<usize>>]) -> Verdict {
    let wanted_version = LABEL.captures(&claim.query).map(|label| label[1].to_owned());
    let wanted_score = SCORE.captures(&claim.query).and_then(|score| score[1].parse::<f32>().ok());
    let wanted_id = CVE.find(&claim.query).map(|id| id.as_str());
    let ids: Vec<_> = CVE.find_iter(text).collect();
    let mut miss =
        OpenReason::NoValue.because("The page has no complete CVSS base vector with its version and base score.");
    for vector in VECTOR.captures_iter(text) {
        let whole = vector.get_match().range();
        let start = text[..whole.start].char_indices().rev().take(REACH).last().map_or(0, |(at, _)| at);
        // What stands before an earlier vector belongs to that one.
        let start = start + VECTOR.find_iter(&text[start..whole.start]).last().map_or(0, |earlier| earlier.end());
        let before = &text[start..whole.start];
        let version = vector.get(1).map_or("2.0", |version| version.as_str());
        let labels: Vec<_> = LABEL.captures_iter(before).collect();
        let label = labels.iter().rev().find(|label| names(&label[1], version));
        let score = SCORE
            .captures_iter(before)
            .last()
            .and_then(|score| Some((score.get_match().start(), score[1].parse::<f32>().ok()?)));
        let score = score.filter(|(_, value)| *value <= 10.0);
        let is_labelled = label.is_some() || (labels.is_empty() && version != "2.0");
        let needs_score = version != "2.0" || claim.value_kind == ValueKind::CvssBaseScore;
        if !is_complete(&vector[2], version) || !is_labelled || (needs_score && score.is_none()) {
            continue;
        }
        let subject = ids[..ids.partition_point(|id| id.start() < whole.start)].last().or(ids.first());
        let mut excerpt = Excerpt::new(text, whole.start..whole.end.min(whole.start + REACH));
        for at in label.map(|label| label.get_match().start()).into_iter().chain(score.map(|(at, _)| at)) {
            excerpt.take(&(start + at..whole.start));
        }
        let is_named = |id: &str| ids.iter().any(|one| one.as_str().eq_ignore_ascii_case(id));
        // On a page of one advisory, its text may mention others; in a list, each id heads its own line.
        let is_other = |id: &str| {
            subject.is_some_and(|subject| {
                let line = text[..subject.start()].rsplit('\n').next().unwrap_or_default();
                !subject.as_str().eq_ignore_ascii_case(id)
                    && (line.len() < 24 || !ids[0].as_str().eq_ignore_ascii_case(id))
            })
        };
        if wanted_id.is_some_and(|id| !is_named(id) || is_other(id)) {
            miss = OpenReason::OtherSubject.because("The page's CVSS assessment is not for the claim's CVE id.");
        } else if wanted_version.as_deref().is_some_and(|wanted| !names(wanted, version))
            || wanted_score.is_some_and(|wanted| score.is_none_or(|(_, score)| score != wanted))
        {
            miss = OpenReason::OtherFigure.because("The page's CVSS assessment has another version or score.");
        } else if hits.iter().all(|hits| excerpt.take_nearest(hits)) {
            return Ok(Support { excerpt: excerpt.bytes, unmatched: Vec::new() });
        } else {
            miss = OpenReason::NotStated.because("A required phrase is too far from the CVSS assessment.");
        }
    }
    Err(miss)
}

/// Whether a label such as `3`, `3.x` or `3.1` names this version.
fn names(label: &str, version: &str) -> bool {
    version.starts_with(label.trim_end_matches('x'))
}

fn is_complete(metrics: &str, version: &str) -> bool {
    let base = match version {
        "2.0" => VERSION_2,
        "4.0" => VERSION_4,
        _ => VERSION_3,
    };
    base.split(' ').filter_map(|metric| metric.split_once(':')).all(|(name, values)| {
        let mut given =
            metrics.split('/').filter_map(|metric| metric.split_once(':')).filter(|(other, _)| *other == name);
        given.next().is_some_and(|(_, value)| value.len() == 1 && values.contains(value)) && given.next().is_none()
    })
}
