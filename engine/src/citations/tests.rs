use std::path::Path;
use std::sync::Arc;

use tempfile::TempDir;

use super::CitationFinding::*;
use super::judge::Court;
use super::outside::Outside;
use super::*;
use crate::extract::PageAnchor;
use crate::sessions::{Message, MessageKind, ToolCall};
use crate::store::{Activity, Home, now_ms};
use crate::{Call, Caller};

const DEPLOY: &str = "The service listens on port 8731 by default.
A rollback does not touch the database.

Backups run nightly and are kept for 30 days.";
const MANUAL: &str = "服务默认监听八千端口，可以通过配置文件修改。\n本版本不支持多线程并发下载文件。";

struct Session {
    receipts: Receipts,
    call: Call,
    log: Vec<Message>,
    _folder: TempDir,
}

fn shown(source: &str, start_line: u32, text: &str) -> Shown {
    let (source, text, origin) = (source.into(), text.into(), Origin::Knowledge);
    Shown { source, aliases: vec![], title: None, origin, document_sha256: None, start_line, pages: vec![], text }
}

impl Session {
    /// One that has read a few sources of each kind.
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let settings = CitationSettings { enabled: true, ..CitationSettings::default() };
        let receipts = Receipts::new(Arc::new(Activity::new(&Home::new(folder.path()))), settings);
        let call = Call { caller: Caller { session: Some("s".into()), ..Caller::default() }, ..Call::default() };
        let session = Self { receipts, call, log: vec![], _folder: folder };
        let pages = [(3, 20), (4, 21)].map(|(page, start_line)| PageAnchor { page, start_line, name: None }).into();
        session.show([
            shown("/ws/notes/deploy.md", 40, DEPLOY),
            shown("/ws/部署手册.md", 1, MANUAL),
            shown("/ws/links.md", 1, "Read the rules first. [More](https://z.example/rules)"),
            Shown {
                aliases: vec!["Q3 report.pdf".into()],
                origin: Origin::Attachment,
                pages,
                ..shown("attachment:0a1b2c3d", 20, "Revenue grew by 12% in the third quarter.\nCosts were flat.")
            },
            Shown {
                origin: Origin::Fetched,
                title: Some("Plans and prices for teams of every size".into()),
                ..shown("https://a.example/pricing", 7, "The Pro plan costs $20 per user per month.")
            },
            Shown {
                origin: Origin::Provider,
                ..shown("https://b.example/news", 1, "Version 2 was released in March of this year.")
            },
            Shown { origin: Origin::Provider, ..shown("https://c.example/title", 1, "") },
        ]);
        session
    }

    fn show(&self, shown: impl Into<Vec<Shown>>) {
        self.receipts.record(&self.call.caller, shown.into());
    }

    fn say(&mut self, kind: MessageKind, text: &str) {
        self.log.push(Message { kind, id: None, time: Some(now_ms()), turn: 1, text: text.into(), files: vec![] });
    }

    fn run(&mut self, name: &str, arguments: &str, result: &str) {
        let call = ToolCall { name: name.into(), arguments: arguments.into(), ..ToolCall::default() };
        self.say(MessageKind::Tool(call), result);
    }

    fn check_at(&self, answer: &str, before: i64) -> Vec<CheckedCitation> {
        let judge = |ledger: &super::receipts::Ledger| {
            let mut log = Outside::default();
            self.log.iter().for_each(|message| log.add(message.clone(), |time| ledger.covers(time)));
            let (call, workspace) = (&self.call, Some(Path::new("/ws")));
            Court { call, ledger, workspace, outside: &|| Ok(&log), has_changed: &|_| false }.judge(answer, before)
        };
        self.receipts.with_ledger(&self.call.caller, judge).unwrap().citations
    }

    fn check(&self, answer: &str) -> Vec<CheckedCitation> {
        self.check_at(answer, i64::MAX)
    }

    fn assert(&self, cases: &[(&str, &[CitationFinding])]) {
        let findings = |answer| self.check(answer).iter().map(|one| one.finding).collect::<Vec<_>>();
        let outcomes = cases.iter().map(|&(answer, expected)| (answer, expected, findings(answer)));
        let wrong = outcomes.filter(|(_, expected, found)| found != expected);
        let wrong: Vec<_> =
            wrong.map(|(answer, expected, found)| format!("{answer:?}: {found:?}, not {expected:?}")).collect();
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}

#[test]
fn a_quotation_is_paired_with_its_citation_in_any_layout() {
    let (faithful, altered) = ("A rollback does not touch the database", "A rollback does not touch the cache");
    let session = Session::new();
    for layout in [
        "It says \"{}\" (notes/deploy.md:41).",
        "`deploy.md:40-43` says: “{}.”",
        "According to line 41 of deploy.md, '{}'.",
        "“{}。”——deploy.md 第41行",
        "「{}」【deploy.md:41】",
        "\"{}.\" [1]\n\n[1] notes/deploy.md:41",
        "It is safe [1].\n\nSources:\n1. deploy.md:41 — \"{}\"",
        "\"{} [1].\"\n\n[1] notes/deploy.md:41",
        "From [the guide](notes/deploy.md#L41):\n\n> {}.",
        "> {}.\n>\n> — deploy.md:41",
        "> {}.\n— deploy.md:41",
        "> \"{}.\" (deploy.md:41)",
        "> {}.\n\n来源：deploy.md 第 41 行",
        "**deploy.md:41**\n> {}.",
        "deploy.md:40-43 has two rules:\n- \"Backups run nightly and are kept for 30 days\"\n- \"{}\"",
        "| Rule | Where |\n|---|---|\n| \"{}.\" | `deploy.md` L41 |",
        "See deploy.md:41. It says \"{}\".",
        "[\"{}\"](notes/deploy.md)",
        "The rule is \"{}\".\n\nMore words. And more.\n\nSources: deploy.md:41",
        r#"In .\notes\deploy.md, "{}"."#,
    ] {
        session.assert(&[
            (&layout.replace("{}", faithful), &[QuoteMatches]),
            (&layout.replace("{}", altered), &[QuoteDiffers]),
        ]);
    }
}

#[test]
fn each_fault_has_its_finding() {
    Session::new().assert(&[
        ("\"Backups run nightly and are kept for 90 days\" (deploy.md:43)", &[QuoteDiffers]),
        ("\"Backups run nightly and are kept for 30 days\" (deploy.md:40)", &[QuoteElsewhere]),
        ("\"Backups run nightly and are kept for 30 days\" (部署手册.md:1)", &[QuoteInOtherSource]),
        ("\"Nothing like this was ever written anywhere\" (deploy.md:40)", &[QuoteDiffers]),
        ("手册说“支持多线程并发下载文件”（部署手册.md:2）", &[NegationDropped]),
        ("\"Revenue grew by 12% in the third quarter\" (Q3 report.pdf p.4)", &[QuoteElsewhere]),
        ("It is so (deploy.md:90-95), and so (deploy.md:40-60).", &[PlaceNotShown, PlaceNotShown]),
        ("It is so (Q3 report.pdf, page 9).", &[PlaceNotShown]),
        ("It is so (other/deploy.md:40; redeploy.md:40; 新部署手册.md:1).", &[NeverRead; 3]),
        ("It is so (https://a.example/pricing/old).", &[NeverRead]),
        ("It is so (https://c.example/title).", &[TitleOnly]),
        ("In made-up.py, \"nothing like this was ever written anywhere\".", &[NeverRead]),
        (
            "\"A rollback does not touch the database\" (部署手册.md:1) and “可以通过配置文件修改” (deploy.md:41).",
            &[QuoteInOtherSource, QuoteInOtherSource],
        ),
    ]);
}

#[test]
fn sound_answers_raise_no_alarm() {
    Session::new().assert(&[
        ("The \"default port\" is 8731 (deploy.md:40).", &[PlaceRead]),
        ("我查了部署手册.md第1行，端口可改。", &[PlaceRead]),
        ("《部署手册》第 1 行写道：“可以通过配置文件修改”。", &[QuoteMatches]),
        ("As Q3 report.pdf p.3 puts it, \"revenue grew by 12% … third quarter\".", &[QuoteMatches]),
        ("\"[It] listens on port 8731 by default\" (deploy.md:40)", &[QuoteMatches]),
        ("It \"costs $20 per user per month\" (http://www.a.example/pricing/?utm_source=x#pro).", &[QuoteMatches]),
        ("See \"Plans and prices for teams of every size\" (https://a.example/pricing).", &[PlaceRead]),
        ("\"Version 2 was released in March of this year\" (https://b.example/news)", &[ProviderText]),
        ("deploy.md:40-43 does not say \"a rollback restores the whole database\".", &[PlaceRead]),
        ("You asked \"does a rollback touch the database at all\": no (deploy.md:41).", &[PlaceRead]),
        (
            "\"A rollback does not touch the database\"（“回滚操作不会改动数据库里的内容”）(deploy.md:41)",
            &[QuoteMatches],
        ),
        ("It is safe (deploy.md:41).\n\n> Note: try this on staging before production.", &[PlaceRead]),
        (
            "It says \"a rollback does not touch the database\" (部署手册.md:1; deploy.md:41).",
            &[PlaceRead, QuoteMatches],
        ),
        (
            "deploy.md:40 says \"listens on port 8731 by default\", and line 43 says \"are kept for 30 days\".",
            &[QuoteMatches, QuoteMatches],
        ),
        ("It doesn't promise \"no downtime in any single rollback\" (deploy.md:41).", &[PlaceRead]),
        ("这就是“先改配置文件，再重启整个服务”的做法（部署手册.md:1）。", &[PlaceRead]),
        ("It is a kind of \"set it and forget it forever\" for backups (deploy.md:43).", &[PlaceRead]),
        ("links.md:1 says:\n\n> Read the rules first. [More](https://z.example/rules)", &[QuoteMatches]),
        ("I will add \"backups are now kept for ninety days\" to deploy.md next.", &[]),
    ]);
}

#[test]
fn a_mismatch_comes_with_the_nearest_real_passage() {
    let checked = Session::new().check("\"Backups run weekly and are kept for 30 days\" (deploy.md:40)");
    let nearest = checked[0].nearest.as_ref().unwrap();
    let [start, end] = nearest.marks[0].map(|at| at as usize);
    assert_eq!(&nearest.text[start..end], "Backups run nightly and are kept for 30 days");
    assert_eq!((nearest.source.as_str(), nearest.start_line), ("notes/deploy.md", Some(43)));
}

#[test]
fn figures_that_the_cited_lines_lack_are_listed() {
    let checked =
        Session::new().check("1. Port 8,731 has 30 workers and 12.0% growth (deploy.md:40, Q3 report.pdf p.3).");
    assert_eq!(checked[0].missing_figures.as_deref().unwrap(), ["30"]);
}

#[test]
fn a_quotation_or_a_range_may_span_passages_but_not_a_gap() {
    let session = Session::new();
    let page = |line, text| Shown { origin: Origin::Attachment, ..shown("/log.txt", line, text) };
    session.show([
        shown("/ws/a.md", 3, "three is here\nfour is here"),
        shown("/ws/a.md", 1, "one is here\ntwo is here\nthree is here"),
        shown("/ws/a.md", 6, "six is here"),
        shown("/ws/a.md", 20, "twenty is here"),
        page(1, "first line\nthe page ends in the mid"),
        page(2, "dle of a word\nthird line"),
    ]);
    session.assert(&[
        ("\"two is here three is here four is here six is here\" (a.md:2-6)", &[QuoteMatches]),
        ("\"six is here … twenty is here\" (a.md:6-20)", &[QuoteMatches]),
        ("\"six is here twenty is here\" (a.md:6-20)", &[QuoteDiffers]),
        ("So (a.md:1-6). So (a.md:1-20). So (a.md:20).", &[PlaceRead, PlaceNotShown, PlaceRead]),
        ("\"the page ends in the middle of a word\" (log.txt:2). So (log.txt:3).", &[QuoteMatches, PlaceRead]),
    ]);
}

#[test]
fn an_answer_is_judged_on_what_was_read_before_it() {
    assert_eq!(Session::new().check_at("So (deploy.md:40).", 1)[0].finding, NeverRead);
}

#[test]
fn what_the_host_or_the_user_showed_is_not_compared() {
    let mut session = Session::new();
    session.say(MessageKind::Human, "看看设计说明.md，还有 https://d.example/spec 和 notes/deploy.md");
    session.say(MessageKind::Context, r#"{"attachment_id":"ff","name":"unread.pdf"}"#);
    session.run("read", r#"{"file_path":"/ws/src/main.rs"}"#, "1: // see linked.md");
    session.run("bash", r#"{"command":"cd docs && cat intro.md"}"#, "Hello");
    session.run("bash", r#"{"command":"ls -la"}"#, "listed.md");
    session.run(
        "grep",
        r#"{"pattern":"wanted.md"}"#,
        "lib/found.ts:3: x\nnotes/deploy.md:90: Logs rotate once every single week",
    );
    session.run("web_fetch", r#"{"url":"https://e.example/a"}"#, "Fetched\nhttps://e.example/linked");
    session.run("check_citations", "{}", "unretrieved: echoed.md:3");
    session.assert(&[
        ("\"anything at all may be quoted here\" (src/main.rs:99)", &[ReadByHost]),
        ("So (docs/intro.md:1; found.ts:3; https://e.example/a).", &[ReadByHost; 3]),
        ("So (设计说明.md:3; https://d.example/spec).", &[SuppliedByUser; 2]),
        ("\"Logs rotate once every single week\" (deploy.md:90)", &[ReadByHost]),
        ("\"A rollback does not touch the cache\" (deploy.md:41)", &[QuoteDiffers]),
        ("So (linked.md:1; listed.md:1; wanted.md:1; echoed.md:3; unread.pdf p.1; test/main.rs:1).", &[NeverRead; 6]),
        ("So (https://e.example/linked; https://e.example/ab).", &[NeverRead; 2]),
    ]);
}

#[test]
fn deleted_receipts_do_not_turn_old_answers_into_faults() {
    let mut session = Session::new();
    session.run("kb_search", "{}", "notes/deploy.md:40-43");
    session.receipts.delete(None).unwrap();
    session.assert(&[("So (deploy.md:40; made-up.md:1).", &[ReceiptsGone, NeverRead])]);
}
