//! A request, checked and made ready to run.

use jiff::civil::Date;
use serde_json::Value;

use super::answer::PointerAudits;
use super::date::iso_day;
use super::fault::{Fault, INVALID_ISO_DATE, INVALID_REQUEST};
use super::number::Decimal;
use super::pointer::Path;
use super::request::{ExactNumber, ExtremeDirection, FeedColumn, FeedCondition, FeedRequest, FeedTool};
use super::tree::{Item, Tree, Type};

const MAX_COLUMNS: usize = 32;
const MAX_CONDITIONS: usize = 4;
const MAX_NAME_BYTES: usize = 64;

pub(super) struct Query {
    pub tool: FeedTool,
    /// As it arrived, for its options and to be echoed.
    pub request: FeedRequest,
    pub outer: Level,
    pub nested: Option<Level>,
    pub cutoff: Option<(Path, Date)>,
    pub goal: Goal,
}

/// An array, the tests of its rows, and the values to take from them.
pub(super) struct Level {
    pub array: Path,
    pub conditions: Vec<Condition>,
    pub columns: Vec<(String, Path)>,
}

/// Which of the eligible rows are wanted.
pub(super) enum Goal {
    All,
    Latest(Path),
    Extreme(Path, ExtremeDirection),
}

pub(super) struct Condition {
    pub path: Path,
    pub kind: Type,
    /// A string's content, or the token of any other scalar.
    pub wanted: Vec<u8>,
}

fn invalid(message: impl Into<String>) -> Fault {
    INVALID_REQUEST.fault(message)
}

impl Query {
    pub fn new(tool: FeedTool, request: FeedRequest) -> Result<Self, Fault> {
        let FeedRequest { filter, max, extreme, nested, .. } = &request;
        let goal = match (tool, filter, max, extreme, nested) {
            (FeedTool::Date, Some(_), Some(max), None, None) => {
                Goal::Latest(Path::new("max.pointer", &max.pointer, false)?)
            }
            (FeedTool::Extrema, _, None, Some(extreme), None) => {
                Goal::Extreme(Path::new("extreme.pointer", &extreme.pointer, false)?, extreme.direction)
            }
            (FeedTool::Projection, None, None, None, _) => Goal::All,
            (FeedTool::Date, ..) => return Err(invalid("give filter and max, and neither extreme nor nested.")),
            (FeedTool::Extrema, ..) => return Err(invalid("give extreme, and neither max nor nested.")),
            (FeedTool::Projection, ..) => return Err(invalid("a projection takes no filter, max or extreme.")),
        };
        let cutoff = filter.as_ref().map(|filter| {
            let last = iso_day(filter.lte.as_bytes())
                .ok_or_else(|| INVALID_ISO_DATE.fault("filter.lte must be a real day, written YYYY-MM-DD."))?;
            Ok((Path::new("filter.pointer", &filter.pointer, false)?, last))
        });
        let may_repair = tool == FeedTool::Projection;
        let nested = nested.as_ref().map(|nested| {
            Level::new(&nested.array_pointer, nested.r#where.as_deref(), &nested.project, may_repair)
                .map_err(|fault| fault.at("in nested"))
        });
        Ok(Self {
            outer: Level::new(&request.array_pointer, request.r#where.as_deref(), &request.project, may_repair)?,
            nested: nested.transpose()?,
            cutoff: cutoff.transpose()?,
            tool,
            request,
            goal,
        })
    }

    /// How many containers deep its pointers reach. Nothing deeper needs indexing.
    pub fn depth(&self) -> usize {
        let compared = match &self.goal {
            Goal::All => 0,
            Goal::Latest(path) | Goal::Extreme(path, _) => path.depth(),
        };
        let cutoff = self.cutoff.as_ref().map_or(0, |(path, _)| path.depth());
        self.outer.depth(compared.max(cutoff).max(self.nested.as_ref().map_or(0, |nested| nested.depth(0))))
    }
}

impl Level {
    fn new(
        array: &str,
        tests: Option<&[FeedCondition]>,
        project: &[FeedColumn],
        may_repair: bool,
    ) -> Result<Self, Fault> {
        if !(1..=MAX_COLUMNS).contains(&project.len()) {
            return Err(invalid(format!("project takes 1 to {MAX_COLUMNS} entries.")));
        }
        if tests.is_some_and(|tests| !(1..=MAX_CONDITIONS).contains(&tests.len())) {
            return Err(invalid(format!(
                "where takes 1 to {MAX_CONDITIONS} conditions. Leave it out to test nothing."
            )));
        }
        let column = |(index, FeedColumn { name, pointer }): (usize, &FeedColumn)| {
            if !is_name(name) {
                let rule = "a letter, then up to 63 letters, digits or underscores, all ASCII";
                return Err(invalid(format!("project[{index}].name must be {rule}.")));
            }
            if project[..index].iter().any(|earlier| earlier.name == *name || earlier.pointer == *pointer) {
                return Err(invalid(format!("project[{index}] repeats an earlier name or pointer.")));
            }
            Ok((name.clone(), Path::new(&format!("project[{index}].pointer"), pointer, may_repair)?))
        };
        let condition = |(index, test): (usize, &FeedCondition)| {
            let (kind, wanted) = scalar(&test.equals)
                .ok_or_else(|| invalid(format!("where[{index}].equals must be a string, number, boolean or null.")))?;
            let path = Path::new(&format!("where[{index}].pointer"), &test.pointer, may_repair)?;
            Ok(Condition { path, kind, wanted: wanted.into_bytes() })
        };
        Ok(Self {
            array: Path::new("array_pointer", array, may_repair)?,
            conditions: tests.unwrap_or_default().iter().enumerate().map(condition).collect::<Result<_, _>>()?,
            columns: project.iter().enumerate().map(column).collect::<Result<_, _>>()?,
        })
    }

    /// `other` is how deep anything else reaches into a row.
    fn depth(&self, other: usize) -> usize {
        let paths = self.conditions.iter().map(|test| &test.path).chain(self.columns.iter().map(|(_, path)| path));
        self.array.depth() + 1 + paths.map(Path::depth).fold(other, usize::max)
    }

    pub fn audits(&self) -> PointerAudits {
        PointerAudits {
            array: self.array.audit(None),
            r#where: self.conditions.iter().map(|test| test.path.audit(None)).collect(),
            project: self.columns.iter().map(|(name, path)| path.audit(Some(name))).collect(),
            nested: None,
        }
    }
}

impl Condition {
    pub fn holds_for(&self, value: Item<'_>) -> bool {
        value.kind() == self.kind
            && match self.kind {
                Type::String => value.string().is_some_and(|content| *content == *self.wanted),
                Type::Number => Decimal::new(value.token()).compare(&Decimal::new(&self.wanted)).is_eq(),
                _ => value.token() == self.wanted,
            }
    }
}

fn is_name(name: &str) -> bool {
    name.len() <= MAX_NAME_BYTES
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn scalar(value: &Value) -> Option<(Type, String)> {
    Some(match value {
        Value::String(content) => (Type::String, content.clone()),
        Value::Number(_) => (Type::Number, value.to_string()),
        Value::Bool(_) => (Type::Boolean, value.to_string()),
        Value::Null => (Type::Null, value.to_string()),
        Value::Object(_) => {
            let ExactNumber { json_number } = serde_json::from_value(value.clone()).ok()?;
            let is_number = Tree::new(json_number.as_bytes(), 0).is_ok_and(|tree| tree.root().kind() == Type::Number);
            is_number.then(|| (Type::Number, json_number.trim().to_owned()))?
        }
        Value::Array(_) => return None,
    })
}
