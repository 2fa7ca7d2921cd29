//! A document as a list of statements (sentences, headings and table rows), each with its surroundings.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::dateline::Dateline;
use super::lexer::{Lexer, common_terms, is_glyph, tokens_of};
use super::lines::{self, Line};
use super::reading::{self, Slot};
use super::token::{Case, Kind, Term, Token};
use crate::extract::Document;
use crate::text::quote::{Folded, Phrase, Rules};
use crate::{Call, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// With its level.
    Heading(usize),
    /// With the statement that is its table's header.
    Row(Option<usize>),
    Sentence,
    /// Asks, and so states nothing.
    Question,
    /// Repeats what a visitor searched for.
    Echo,
}

#[derive(Debug, Clone)]
pub struct Statement {
    pub bytes: Range<usize>,
    /// The line or paragraph that it is part of.
    pub line: Range<usize>,
    pub role: Role,
    /// The statement that is the nearest heading above it, of a higher level if it is one itself.
    pub heading: Option<usize>,
    tokens: Range<usize>,
}

pub struct Page<'a> {
    pub text: &'a str,
    pub statements: Vec<Statement>,
    /// The words of the title and the address, and for a Chinese page, its commonest name.
    pub topic: Vec<Slot>,
    pub dateline: Dateline,
    /// Whether most of it is Chinese, Japanese or Korean.
    pub is_east_asian: bool,
    tokens: Vec<Token>,
    common: FxHashSet<Term>,
    struck: Vec<Range<usize>>,
}

impl<'a> Page<'a> {
    pub fn new(document: &'a Document, url: &str, call: &Call) -> Result<Self> {
        let text = document.text.as_str();
        let (mut statements, mut tokens, mut struck) = (Vec::<Statement>::new(), Vec::new(), Vec::new());
        let mut lexer = Lexer::default();
        let mut headings: Vec<(usize, usize)> = Vec::new();
        let mut header = None;
        for (line, bytes) in lines::split(text, document.format != "html") {
            if statements.len() % 256 == 0 {
                call.check()?;
            }
            let role = match line {
                Line::Heading(level) => Role::Heading(level),
                Line::Row => Role::Row(header),
                Line::Text => Role::Sentence,
                Line::Rule => {
                    header = statements.len().checked_sub(1);
                    continue;
                }
            };
            if let Role::Heading(level) = role {
                headings.retain(|(above, _)| *above < level);
            }
            let (first, is_echo) = (statements.len(), lines::is_echo(&text[bytes.clone()]));
            for piece in lines::statements(text, bytes.clone(), line == Line::Text) {
                let start = tokens.len();
                lexer.read(text, piece.clone(), &mut tokens);
                let role = match role {
                    _ if is_echo => Role::Echo,
                    Role::Sentence if text[piece.clone()].ends_with(['?', '？']) => Role::Question,
                    role => role,
                };
                let heading = headings.last().map(|(_, statement)| *statement);
                statements.push(Statement {
                    bytes: piece,
                    line: bytes.clone(),
                    role,
                    heading,
                    tokens: start..tokens.len(),
                });
            }
            struck.extend(lines::struck(text, bytes));
            match statements.get(first).map(|statement| (statement.role, &tokens[statement.tokens.clone()])) {
                Some((Role::Row(None), row)) if is_unmarked_header(row) && !follows_row(&statements, first) => {
                    header = Some(first)
                }
                Some((Role::Row(_), _)) => {}
                Some((Role::Heading(level), _)) => {
                    headings.push((level, first));
                    header = None;
                }
                _ => header = None,
            }
        }
        let glyphs = tokens.iter().filter(|token| text[token.bytes()].starts_with(is_glyph)).count();
        let title = document.title.as_deref().filter(|title| !lines::is_echo(title)).unwrap_or_default();
        let address = url.split('?').next().unwrap_or_default().replace(['/', '.', '-', '_'], " ");
        let mut topic = reading::read(&tokens_of(title));
        topic.extend(reading::read(&tokens_of(&address)).into_iter().filter(|slot| !slot.token.is_figure()));
        let is_east_asian = glyphs * 5 > tokens.len();
        if is_east_asian {
            topic.extend(reading::read(commonest_name(&tokens).as_slice()));
        }
        Ok(Self {
            text,
            statements,
            topic,
            dateline: Dateline::new(document, url),
            is_east_asian,
            common: common_terms(&tokens),
            tokens,
            struck,
        })
    }

    pub fn tokens(&self, statement: usize) -> &[Token] {
        &self.tokens[self.statements[statement].tokens.clone()]
    }

    /// Whether a statement says that something is so. A heading that asks does not.
    pub fn is_stating(&self, statement: usize) -> bool {
        let Statement { role, bytes, .. } = &self.statements[statement];
        *role != Role::Echo && !self.text[bytes.clone()].ends_with(['?', '？'])
    }

    /// The first row of the table that a row is in, as far as a header marks it.
    pub fn table_start(&self, row: usize) -> usize {
        self.header(row).unwrap_or(row)
    }

    /// The headings above a statement, nearest first.
    pub fn headings(&self, statement: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.statements[statement].heading, |heading| self.statements[*heading].heading)
    }

    /// The header of a table row.
    pub fn header(&self, statement: usize) -> Option<usize> {
        if let Role::Row(header) = self.statements[statement].role { header } else { None }
    }

    /// The statement that holds, or else follows, a byte of the text.
    pub fn statement_at(&self, byte: usize) -> usize {
        self.statements.partition_point(|statement| statement.bytes.end <= byte).min(self.statements.len() - 1)
    }

    /// Whether the page writes this term in lower case anywhere.
    pub fn is_common(&self, term: Term) -> bool {
        self.common.contains(&term)
    }

    /// Where the page says `phrase`, in order. Struck text and echoes of a search say nothing.
    pub fn find(&self, folded: &Folded, phrase: &str) -> Vec<Range<usize>> {
        let is_said = |hit: &Range<usize>| {
            let struck = self.struck.get(self.struck.partition_point(|struck| struck.end <= hit.start));
            struck.is_none_or(|struck| struck.start >= hit.end)
                && self.statements[self.statement_at(hit.start)].role != Role::Echo
        };
        folded.find_all(&Phrase::new(phrase, Rules::Phrase)).filter(is_said).collect()
    }

    /// What a statement says. Each cell of a row is led by its column's header.
    pub fn read(&self, statement: usize) -> Vec<Slot> {
        let tokens = self.tokens(statement);
        let role = self.statements[statement].role;
        let mut slots = match role {
            Role::Row(header) => reading::read_row(self.text, header.map_or(&[], |header| self.tokens(header)), tokens),
            _ => reading::read(tokens),
        };
        let is_amid_glyphs =
            self.is_east_asian && self.text[self.statements[statement].line.clone()].chars().take(400).any(is_glyph);
        let year = || self.headings(statement).find_map(|heading| self.tokens(heading).iter().find_map(Token::year));
        for slot in &mut slots {
            let token = &mut slot.token;
            let is_common = self.is_common(token.term);
            slot.is_name = match token.case {
                _ if token.is_unit() || token.is_figure() => false,
                Case::None => token.kind == Kind::Tier,
                Case::Coined => true,
                Case::Lower => is_amid_glyphs,
                Case::Capital if is_amid_glyphs || token.kind == Kind::Tier => true,
                Case::Capital if slot.opens => !is_common && !reading::looks_common(token, &self.text[token.bytes()]),
                Case::Capital => !is_common || role == Role::Sentence,
            };
            if let Kind::Date(date) = &mut token.kind {
                date.year = date.year.or_else(year).or(self.dateline.year);
            }
        }
        slots
    }
}

/// A manual is about its product throughout, and Chinese leaves a known subject out.
fn commonest_name(tokens: &[Token]) -> Option<Token> {
    const FEWEST: usize = 5;
    let mut counts: FxHashMap<Term, (usize, Token)> = FxHashMap::default();
    for token in
        tokens.iter().filter(|token| token.kind == Kind::Word && matches!(token.case, Case::Capital | Case::Coined))
    {
        counts.entry(token.term).or_insert((0, *token)).0 += 1;
    }
    let commonest = counts.into_values().max_by_key(|(count, token)| (*count, std::cmp::Reverse(token.start)));
    commonest.filter(|(count, _)| *count >= FEWEST).map(|(_, token)| token)
}

/// A first row of three or more cells, all words, is a header even if it is not marked as one.
fn is_unmarked_header(row: &[Token]) -> bool {
    row.iter().filter(|token| token.kind == Kind::Bar).count() > 3 && !row.iter().any(Token::is_figure)
}

fn follows_row(statements: &[Statement], index: usize) -> bool {
    index > 0 && matches!(statements[index - 1].role, Role::Row(_))
}
