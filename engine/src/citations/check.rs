//! The ways in to the judge: a draft, the answers on a page, and a whole session.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use super::judge::{Court, Verdicts};
use super::outside::Outside;
use super::receipts::{Ledger, Origin, Receipts};
use super::report::{AuditedAnswer, CitationAudit, CitationCheck, CitationTally};
use crate::knowledge::Knowledge;
use crate::sessions::{MessageKind, Sessions};
use crate::wire::{apply, wire};
use crate::{Call, Caller, Code, Engine, Result};

/// The longest answer that is checked, in bytes.
pub const MAX_ANSWER_BYTES: usize = 1 << 20;

/// An answer that a session has given.
#[apply(wire)]
pub struct AnswerToCheck {
    /// As written, in Markdown.
    pub text: String,
    /// When it was given, in epoch milliseconds. It is judged on what had been read by then.
    pub time: i64,
    /// Whether it ends its turn, and so stands for the claims that research left open in it.
    pub is_final: bool,
}

/// Checks citations against a session's receipts and its log.
pub struct Checker<'a> {
    receipts: &'a Receipts,
    sessions: &'a Sessions,
    knowledge: &'a Knowledge,
}

impl<'a> Checker<'a> {
    /// Borrows the parts that a check reads.
    pub fn new(engine: &'a Engine) -> Self {
        Self { receipts: &engine.receipts, sessions: &engine.sessions, knowledge: &engine.knowledge }
    }

    /// Checks a draft against all that the caller's session has read. `has_log` says that the host runs it.
    pub fn draft(&self, text: &str, has_log: bool, call: &Call) -> Result<CitationCheck> {
        if text.len() > MAX_ANSWER_BYTES {
            return Err(Code::TOO_LARGE.error("the answer is over 1 MiB. Check it in parts."));
        }
        let draft = AnswerToCheck { text: text.into(), time: i64::MAX, is_final: false };
        let outside = |ledger: &Ledger| if has_log { self.read_log(ledger, call) } else { Ok(Outside::default()) };
        Ok(self.check_all(&[draft], call, outside)?.remove(0).0)
    }

    /// Checks answers that the caller's session has given.
    pub fn answers(&self, answers: &[AnswerToCheck], call: &Call) -> Result<Vec<CitationCheck>> {
        let checks = self.check_all(answers, call, |ledger| self.read_log(ledger, call))?;
        Ok(checks.into_iter().map(|(check, _)| check).collect())
    }

    /// Checks every answer of the session that `name` stands for: an id, the start of one, or a log's path.
    pub fn audit(&self, name: &str, call: &Call) -> Result<CitationAudit> {
        let mut log = self.sessions.find(name, call)?;
        let header = log.header.clone();
        let caller = Caller {
            session: Some(header.id.clone()),
            parent: header.parent_session,
            created_at: header.created_at,
            workspace: header.cwd,
        };
        let (mut answers, mut turns) = (Vec::<AnswerToCheck>::new(), Vec::<(u32, String)>::new());
        let mut question = String::new();
        let outline = log.stream(&call.cancel, |message| {
            match message.kind {
                MessageKind::Human => question = message.text,
                MessageKind::Assistant => {
                    if let Some(last) = answers.last_mut() {
                        last.is_final = turns.last().is_some_and(|(turn, _)| *turn != message.turn);
                    }
                    let time = message.time.unwrap_or(i64::MAX);
                    answers.push(AnswerToCheck { text: message.text, time, is_final: true });
                    turns.push((message.turn, question[..question.floor_char_boundary(2000)].into()));
                }
                _ => {}
            }
            Ok(())
        })?;

        let as_session = Call { caller, cancel: call.cancel.clone() };
        let checks = self.check_all(&answers, &as_session, |ledger| self.read_named_log(name, ledger, call))?;
        let sources: HashSet<&String> = checks.iter().flat_map(|(_, sources)| sources).collect();
        let tally = CitationTally::new(checks.iter().flat_map(|(check, _)| &check.citations), sources.len());
        let audited =
            answers.into_iter().zip(turns).zip(checks).filter_map(|((answer, (turn, question)), (check, _))| {
                let time = Some(answer.time).filter(|&time| time < i64::MAX);
                let is_empty = check.citations.is_empty() && check.unresolved_claims.is_empty();
                (!is_empty).then_some(AuditedAnswer { turn, time, question, answer: answer.text, check })
            });
        let mut warnings = outline.warnings;
        warnings.extend(outline.torn.then(|| "The log breaks off, so its last answer may be missing.".into()));
        Ok(CitationAudit { session: header.id, title: outline.title, answers: audited.collect(), tally, warnings })
    }

    /// Each answer's check, with the sources that it cites.
    fn check_all(
        &self,
        answers: &[AnswerToCheck],
        call: &Call,
        read_outside: impl Fn(&Ledger) -> Result<Outside>,
    ) -> Result<Vec<(CitationCheck, HashSet<String>)>> {
        let workspace = call.workspace().ok().or_else(|| call.caller.workspace.clone());
        self.receipts.with_ledger(&call.caller, |ledger| {
            let log = OnceCell::new();
            let outside = || log.get_or_init(|| read_outside(ledger)).as_ref().map_err(Clone::clone);
            let known = RefCell::new(HashMap::new());
            let has_changed =
                |source| *known.borrow_mut().entry(source).or_insert_with(|| self.has_changed(source, ledger, call));
            let court =
                Court { call, ledger, workspace: workspace.as_deref(), outside: &outside, has_changed: &has_changed };
            let check = |answer: &AnswerToCheck| {
                let text = &answer.text[..answer.text.floor_char_boundary(MAX_ANSWER_BYTES)];
                let Verdicts { citations, sources, truncated } = court.judge(text, answer.time)?;
                let mut check = CitationCheck {
                    tally: CitationTally::new(&citations, sources.len()),
                    citations,
                    unresolved_claims: Vec::new(),
                    truncated: truncated || text.len() < answer.text.len(),
                };
                if answer.is_final && ledger.has_open_claims() {
                    check.unresolved_claims = ledger.open_claims(outside()?.turn_start(answer.time), answer.time);
                }
                Ok((check, sources))
            };
            answers.iter().map(check).collect()
        })
    }

    /// What the caller's session read without receipts. A host may keep no log.
    fn read_log(&self, ledger: &Ledger, call: &Call) -> Result<Outside> {
        let Some(session) = &call.caller.session else { return Ok(Outside::default()) };
        match self.read_named_log(session, ledger, call) {
            Err(error) if error.code == Code::SESSION_NOT_FOUND => Ok(Outside::default()),
            read => read,
        }
    }

    fn read_named_log(&self, name: &str, ledger: &Ledger, call: &Call) -> Result<Outside> {
        let mut outside = Outside::default();
        self.sessions.find(name, call)?.stream(&call.cancel, |message| {
            outside.add(message, |time| ledger.covers(time));
            Ok(())
        })?;
        Ok(outside)
    }

    fn has_changed(&self, source: usize, ledger: &Ledger, call: &Call) -> bool {
        let source = &ledger.sources[source];
        let Some(sha256) = &source.document_sha256 else { return false };
        match source.origin {
            // A knowledge base that cannot be opened says nothing either way, and the receipts stand without it.
            Origin::Knowledge => {
                self.knowledge.current_sha256(&source.source, call).is_ok_and(|now| now.as_ref() != Some(sha256))
            }
            // With no network, only a later fetch tells.
            Origin::Fetched => {
                let latest =
                    ledger.sources.iter().rfind(|one| (&one.source, one.origin) == (&source.source, source.origin));
                latest.is_some_and(|latest| latest.document_sha256 != source.document_sha256)
            }
            Origin::Attachment | Origin::Session | Origin::Feed | Origin::Provider => false,
        }
    }
}
