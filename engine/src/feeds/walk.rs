//! The one walk over an array's rows: `where`, then the cutoff, then the compared value.

use std::cmp::Ordering;

use jiff::civil::Date;

use super::answer::{ExtremeNumber, FeedAnswer, LatestDay, PointerRepair};
use super::date::{epoch_day, row_day};
use super::fault::{
    ABORTED, ARRAY_TYPE_MISMATCH, EXTREME_TYPE_MISMATCH, Fault, INVALID_ISO_DATE, NO_MATCH,
    NUMBER_LEXEME_LIMIT_EXCEEDED, ROOT_TYPE_MISMATCH, ROW_LIMIT_EXCEEDED, ROW_TYPE_MISMATCH, TIE_LIMIT_EXCEEDED,
};
use super::number::Decimal;
use super::page::write_page;
use super::pointer::Path;
use super::query::{Goal, Level, Query};
use super::request::{ExactNumber, ExtremeDirection, FeedTool, Ties};
use super::tree::{Item, Tree, Type};
use crate::Cancel;

const MAX_ROWS: u32 = 4_000_000;
const MAX_TIES: usize = 256;
const MAX_NUMBER_BYTES: usize = 4096;
const ROWS_BETWEEN_CHECKS: u32 = 4096;
const HOW_TO_SKIP: &str = " Set skip_invalid to true to pass over such rows.";

/// A row and its place in its array.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub index: u32,
    pub item: Item<'a>,
}

/// What a walk over one array found.
pub(super) struct Chosen<'a> {
    pub rows: Vec<Row<'a>>,
    /// Whether the rows are an object's members.
    pub are_members: bool,
    pub scanned: u32,
    pub eligible: u32,
    pub skipped: u32,
    best: Option<Rank<'a>>,
}

/// What rows are compared by.
#[derive(Clone, Copy)]
enum Rank<'a> {
    Same,
    Day(Date),
    Number(Decimal<'a>, &'a [u8]),
}

/// Why a row takes no further part.
enum Dropped {
    Filtered,
    Skipped,
    Failed(Fault),
}

impl From<Fault> for Dropped {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

/// A query at work on one document.
pub(super) struct Walk<'a> {
    pub query: &'a Query,
    cancel: &'a Cancel,
}

/// Everything but the hash.
pub(super) fn answer(tree: &Tree<'_>, query: Query, cancel: &Cancel) -> Result<FeedAnswer, Fault> {
    let walk = Walk { query: &query, cancel };
    let (array, fell_back) = walk.outer_array(tree.root())?;
    let chosen = walk.choose(array, &query.outer, query.cutoff.as_ref(), &query.goal)?;
    let (request, count) = (&query.request, chosen.rows.len());
    let hint = if chosen.eligible == 0 { mismatched_type(array, &query.outer) } else { None };
    let mut answer = FeedAnswer {
        complete: true,
        array_pointer: request.array_pointer.clone(),
        r#where: request.r#where.clone(),
        filter: request.filter.clone(),
        date_rule: request.filter.as_ref().map(|_| "calendar day as written, in its own zone; epochs in UTC".into()),
        rows_skipped: walk.skips_invalid().then_some(chosen.skipped),
        ..FeedAnswer::default()
    };
    if query.tool == FeedTool::Projection {
        (answer.row_count, answer.match_count, answer.hint) = (Some(chosen.scanned), Some(chosen.eligible), hint);
    } else if count == 0 {
        let Chosen { scanned, skipped, .. } = chosen;
        let hint = hint.unwrap_or_else(|| "Check where and filter.".into());
        return Err(NO_MATCH.fault(format!("none of the {scanned} rows is eligible ({skipped} skipped). {hint}")));
    } else if count > MAX_TIES && request.offset.is_none() {
        return Err(TIE_LIMIT_EXCEEDED.fault(format!(
            "{count} rows tie, and the limit is {MAX_TIES}. Narrow them with where, or page through them from offset 0."
        )));
    } else {
        (answer.rows_scanned, answer.rows_eligible) = (Some(chosen.scanned), Some(chosen.eligible));
        answer.tie_count = Some(count as u32);
    }
    match (chosen.best, &request.max, &request.extreme) {
        (Some(Rank::Day(day)), Some(max), _) => {
            answer.max = Some(LatestDay { pointer: max.pointer.clone(), value: day.to_string(), ties: Ties::All });
        }
        (Some(Rank::Number(_, token)), _, Some(extreme)) => {
            let value = ExactNumber { json_number: String::from_utf8_lossy(token).into_owned() };
            let (pointer, direction) = (extreme.pointer.clone(), extreme.direction);
            answer.extreme = Some(ExtremeNumber { pointer, direction, value, ties: Ties::All });
        }
        _ => {}
    }
    write_page(&walk, &chosen, &mut answer)?;
    if query.tool == FeedTool::Projection {
        let audits = answer.pointer_audits.insert(query.outer.audits());
        audits.nested = query.nested.as_ref().map(|nested| Box::new(nested.audits()));
        if fell_back {
            audits.array.effective_pointer.clear();
            audits.array.repairs = vec![PointerRepair::RootArrayFallback];
        }
    }
    Ok(answer)
}

impl<'a> Walk<'a> {
    pub fn skips_invalid(&self) -> bool {
        self.query.request.skip_invalid == Some(true)
    }

    /// Also says whether the root stood in for a pointer that led nowhere.
    fn outer_array(&self, root: Item<'a>) -> Result<(Item<'a>, bool), Fault> {
        let (path, may_repair) = (&self.query.outer.array, self.query.tool == FeedTool::Projection);
        if !root.is_container() {
            return Err(ROOT_TYPE_MISMATCH.fault(format!("the feed is {}, and has no rows.", root.kind().name())));
        }
        if root.kind() == Type::Array && path.depth() > 0 && !may_repair {
            return Err(ROOT_TYPE_MISMATCH.fault("the feed is itself an array. Set array_pointer to \"\"."));
        }
        match path.follow(root)? {
            Ok(array) if self.has_rows(array) => Ok((array, false)),
            Ok(other) => Err(not_an_array(path, other)),
            Err(_) if root.kind() == Type::Array => Ok((root, true)),
            Err(dead_end) => Err(dead_end.fault("")),
        }
    }

    fn has_rows(&self, item: Item<'_>) -> bool {
        item.kind() == Type::Array || (item.kind() == Type::Object && self.query.request.members == Some(true))
    }

    /// The matching rows within `parent`, or `None` if it has no such array and that is to be passed over.
    pub fn choose_nested(&self, parent: Item<'a>, level: &'a Level) -> Result<Option<Chosen<'a>>, Fault> {
        match level.array.follow(parent)? {
            Ok(array) if self.has_rows(array) => self.choose(array, level, None, &Goal::All).map(Some),
            _ if self.skips_invalid() => Ok(None),
            Ok(other) => Err(not_an_array(&level.array, other)),
            Err(dead_end) => Err(dead_end.fault(" Set skip_invalid to true to give such rows without it.")),
        }
    }

    fn choose(
        &self,
        array: Item<'a>,
        level: &'a Level,
        cutoff: Option<&'a (Path, Date)>,
        goal: &'a Goal,
    ) -> Result<Chosen<'a>, Fault> {
        let are_members = array.kind() == Type::Object;
        let mut chosen = Chosen { rows: Vec::new(), are_members, scanned: 0, eligible: 0, skipped: 0, best: None };
        for (index, item) in (0..).zip(array.children()) {
            self.check_progress(index)?;
            chosen.scanned += 1;
            match self.examine(item, are_members, level, cutoff, goal) {
                Ok(rank) => chosen.consider(Row { index, item }, rank, goal),
                Err(Dropped::Filtered) => {}
                Err(Dropped::Skipped) => chosen.skipped += 1,
                Err(Dropped::Failed(fault)) => return Err(fault.at(format_args!("row {index}"))),
            }
        }
        Ok(chosen)
    }

    /// Stops at the limit on rows, and now and then looks for cancellation.
    pub fn check_progress(&self, index: u32) -> Result<(), Fault> {
        if index == MAX_ROWS {
            return Err(ROW_LIMIT_EXCEEDED.fault("the array has over 4 million rows. Ask the feed for less."));
        }
        let is_cancelled = (index + 1).is_multiple_of(ROWS_BETWEEN_CHECKS) && self.cancel.is_cancelled();
        if is_cancelled { Err(ABORTED.fault("")) } else { Ok(()) }
    }

    fn examine(
        &self,
        row: Item<'a>,
        is_member: bool,
        level: &'a Level,
        cutoff: Option<&'a (Path, Date)>,
        goal: &'a Goal,
    ) -> Result<Rank<'a>, Dropped> {
        // A map from versions to dates has scalars for members, which the empty pointer reaches.
        if row.kind() != Type::Object && !is_member {
            let what = row.kind().name();
            return Err(self.invalid(|| ROW_TYPE_MISMATCH.fault(format!("it is {what}, not an object.{HOW_TO_SKIP}"))));
        }
        for condition in &level.conditions {
            if !condition.holds_for(self.field(row, &condition.path)?) {
                return Err(Dropped::Filtered);
            }
        }
        if let Some((path, last)) = cutoff
            && self.day(row, path)? > *last
        {
            return Err(Dropped::Filtered);
        }
        match goal {
            Goal::All => Ok(Rank::Same),
            Goal::Latest(path) => self.day(row, path).map(Rank::Day),
            Goal::Extreme(path, _) => self.number(row, path).map(|token| Rank::Number(Decimal::new(token), token)),
        }
    }

    fn invalid(&self, fault: impl FnOnce() -> Fault) -> Dropped {
        if self.skips_invalid() { Dropped::Skipped } else { Dropped::Failed(fault()) }
    }

    fn field(&self, row: Item<'a>, path: &'a Path) -> Result<Item<'a>, Dropped> {
        path.follow(row)?.map_err(|dead_end| self.invalid(|| dead_end.fault(HOW_TO_SKIP)))
    }

    fn day(&self, row: Item<'a>, path: &'a Path) -> Result<Date, Dropped> {
        let (value, epoch) = (self.field(row, path)?, self.query.request.epoch);
        let day = match value.string() {
            Some(text) => epoch.and_then(|unit| epoch_day(&text, unit)).or_else(|| row_day(&text)),
            None => epoch.and_then(|unit| epoch_day(value.token(), unit)),
        };
        let fault = || {
            let advice = match value.kind() {
                Type::Number => " If it counts from 1970, set epoch to \"seconds\" or \"milliseconds\".",
                _ => HOW_TO_SKIP,
            };
            let what = value.describe();
            INVALID_ISO_DATE
                .fault(format!("{path} is {what}, not a real date written year first or with a month name.{advice}"))
        };
        day.ok_or_else(|| self.invalid(fault))
    }

    fn number(&self, row: Item<'a>, path: &'a Path) -> Result<&'a [u8], Dropped> {
        let value = self.field(row, path)?;
        if value.kind() != Type::Number {
            let message = || format!("{path} is {}, not a JSON number.{HOW_TO_SKIP}", value.describe());
            return Err(self.invalid(|| EXTREME_TYPE_MISMATCH.fault(message())));
        }
        if value.token().len() > MAX_NUMBER_BYTES {
            let message = format!("the number at {path} has over {MAX_NUMBER_BYTES} characters.");
            return Err(NUMBER_LEXEME_LIMIT_EXCEEDED.fault(message).into());
        }
        Ok(value.token())
    }
}

impl<'a> Chosen<'a> {
    fn consider(&mut self, row: Row<'a>, rank: Rank<'a>, goal: &Goal) {
        self.eligible += 1;
        let standing = match (rank, self.best, goal) {
            (_, None, _) => Ordering::Greater,
            (Rank::Day(day), Some(Rank::Day(best)), _) => day.cmp(&best),
            (Rank::Number(number, _), Some(Rank::Number(best, _)), Goal::Extreme(_, direction)) => match direction {
                ExtremeDirection::Max => number.compare(&best),
                ExtremeDirection::Min => best.compare(&number),
            },
            _ => Ordering::Equal,
        };
        if standing.is_gt() {
            self.best = Some(rank);
            self.rows.clear();
        }
        if standing.is_ge() {
            self.rows.push(row);
        }
    }
}

fn not_an_array(path: &Path, found: Item<'_>) -> Fault {
    let advice = match found.kind() {
        Type::Object => format!(" {} To take its members as rows, set members to true.", found.describe_children()),
        _ => String::new(),
    };
    ARRAY_TYPE_MISMATCH.fault(format!("{path} leads to {}, not an array.{advice}", found.kind().name()))
}

/// Explains an empty result that comes of testing for `"2025"` where the feed has `2025`, or the like.
fn mismatched_type(array: Item<'_>, level: &Level) -> Option<String> {
    level.conditions.iter().filter(|condition| condition.kind != Type::Null).find_map(|condition| {
        let values = array.children().filter_map(|row| condition.path.peek(row));
        let mut kinds = values.map(Item::kind).filter(|&kind| kind != Type::Null).peekable();
        let found = *kinds.peek()?;
        kinds.all(|kind| kind != condition.kind).then(|| {
            let (path, found, given) = (&condition.path, found.name(), condition.kind.name());
            format!("The feed has {found} at {path} and equals is {given}; types are never converted.")
        })
    })
}
