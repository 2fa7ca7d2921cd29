use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::OpenReason::*;
use super::*;
use crate::extract::{HtmlRendering, ParserCommand, ReadHints, Reader};
use crate::research::ResearchRequest;

const URL: &str = "https://docs.example/page";

struct Site {
    document: Document,
    url: &'static str,
}

fn page(html: &str) -> Site {
    let hints = ReadHints {
        content_type: Some("text/html; charset=utf-8".into()),
        url: Some(URL.into()),
        html: HtmlRendering::Visible,
        ..ReadHints::default()
    };
    let document = Reader::new(ParserCommand::default()).read(html.as_bytes(), &hints, &Default::default()).unwrap();
    Site { document, url: URL }
}

fn plain(text: &str) -> Site {
    Site { document: Document { text: text.into(), format: "text".into(), ..Document::default() }, url: URL }
}

/// `query + phrase + phrase`, with any other fields of a claim.
fn claim(written: &str, mut fields: Value) -> Value {
    let mut parts = written.split(" + ");
    fields["query"] = parts.next().into();
    fields["evidenceMustInclude"] = parts.collect::<Vec<_>>().into();
    fields
}

fn anchored(written: &str, kind: &str, markers: &[&str], time: &str) -> Value {
    let anchor = json!({ "kind": if time.len() > 7 { "after" } else { "year_month" }, "value": time });
    claim(written, json!({ "scope": { "kind": kind, "mustInclude": markers, "temporalAnchor": anchor } }))
}

impl Site {
    fn at(self, url: &'static str) -> Self {
        Self { url, ..self }
    }

    fn assess(&self, claim: Value) -> Assessment {
        let request: ResearchRequest = serde_json::from_value(json!({ "query": "q", "claims": [claim] })).unwrap();
        let lanes = request.into_lanes().unwrap();
        judge(&self.document, self.url, &lanes[0].claims, &Call::default()).unwrap().remove(0)
    }

    fn verdict(&self, claim: Value) -> Verdict {
        self.assess(claim).verdict
    }

    /// The excerpt, or why there is none.
    fn ask(&self, claim: Value) -> Result<&str, OpenReason> {
        self.verdict(claim).map(|support| &self.document.text[support.excerpt]).map_err(|miss| miss.reason)
    }

    fn says(&self, written: &str) -> Result<&str, OpenReason> {
        self.ask(claim(written, json!({})))
    }

    #[track_caller]
    fn check(&self, covered: &[&str], open: &[&str]) {
        let verdicts = covered.iter().chain(open).map(|written| (written, self.verdict(claim(written, json!({})))));
        let wrong: Vec<_> =
            verdicts.filter(|(written, verdict)| verdict.is_ok() != covered.contains(written)).collect();
        assert!(wrong.is_empty(), "{wrong:?}");
    }
}

fn price_table() -> Site {
    let names = ["Ant", "Bee", "Cat", "Dog", "Elk", "Fox", "Gnu", "Hare"];
    let rows = (1..).zip(names).map(|(n, name)| format!("<tr><td>Nova {name}<td>${n}.10<td>${n}.90"));
    page(&format!("<table><tr><th>Model<th>Input price<th>Output price{}</table>", rows.collect::<String>()))
}

#[test]
fn chinese_japanese_and_korean_are_read() {
    page("<p>星河 3.2 发布日期：2026年3月5日").check(
        &["星河 发布日期", "星河 3.2 于 2026-03-05 发布", "星河 3.2 是什么时候发布的？"],
        &["银河 发布日期", "星河 3.2 于 2026 年 4 月 5 日发布", "星河 3.3 发布日期"],
    );
    page("<p>专业版<b>价格</b>为每月20元")
        .check(&["专业版价格 + 专业版价格", "专业版每月 20 元"], &["企业版价格 + 20元"]);
    page("<p>本次发布的Nova模型支持128K上下文").check(&["Nova 128K", "Nova 支持 12.8 万上下文"], &["Nova 256K"]);
    page("<p>このサービスのサポートは2026年に終了します。").check(&["サービス サポート"], &["データベース サポート"]);
    page("<p>서울의 인구는 약 940만 명이다.").check(&["서울 인구"], &["부산 인구"]);
}

#[test]
fn width_script_and_language_do_not_matter() {
    page("<p>月額２０００円").check(&["月額 + 2000円"], &["月額 + 200円"]);
    page("<p>專業版價格為每月20元").check(&["专业版价格", "专业版价格 + 专业版价格"], &[]);
    page("<p>Acme Pro costs $20 per month.")
        .check(&["专业套餐多少钱 + per month", "Acme 的价格 + $20"], &["Globex 的价格 + $20"]);
}

#[test]
fn rewordings_are_covered() {
    let timeout = page("<p>Acme default timeout is 30 seconds.").at("https://acme.example/en/latest/config.html");
    timeout
        .check(&["Acme default timeout + 30 seconds", "By default Acme times out in 30s", "acme default timeout"], &[]);
    page("<p>Acme Pro costs $20 per month")
        .check(&["Acme Pro price", "Acme Pro is 20 dollars a month", "How much is Acme Pro?"], &[]);
    page("<p>context length: up to 128K")
        .check(&["maximum context length", "The maximum context length is 128,000."], &[]);
    page("<p>Current Acme version: 4.2.1")
        .check(&["latest Acme version", "latest Acme version + version"], &["Acme 4.2"]);
    for date in ["Mar 5, 2026", "March 5th, 2026", "2026/03/05"] {
        page(&format!("<p>Acme release date: {date}")).check(
            &["Acme release date", "Acme was released on 5 March 2026.", "Acme was released in March 2026."],
            &["Acme was released in April 2026.", "Acme was released on March 6.", "Acme was released in 2025."],
        );
    }
}

#[test]
fn markup_hides_and_adds_nothing() {
    assert_eq!(page("<form><p>Acme: it&rsquo;s &yen;20</form>").says("Acme price + it's ¥20"), Ok("Acme: it’s ¥20"));
    page("<p>Acme holds 10<sup>6</sup> rows").check(&["Acme rows + 10^6"], &["Acme holds 106 rows"]);
    page("<div hidden>Old price $5 per month</div><p>Welcome").check(&[], &["price + $5"]);
    page("<p>Acme price: <del>$5</del> $20").check(&["Acme price + $20"], &["Acme price + $5", "Acme costs $5"]);
    let data = r#"{"@type":"Product","name":"Acme Pro","offers":{"price":"20","priceCurrency":"USD"}}"#;
    page(&format!(r#"<div id=app></div><script type="application/ld+json">{data}</script>"#))
        .check(&["Acme Pro price"], &[]);
}

#[test]
fn a_table_row_is_read_with_its_header() {
    let table = price_table();
    for written in ["Nova Hare output price + Output price + Nova Hare", "Nova Hare output price + Output price"] {
        let excerpt = table.says(written).unwrap();
        assert!(excerpt.starts_with("| Model |") && excerpt.ends_with("| Nova Hare | $8.10 | $8.90 |"), "{excerpt}");
    }
    table.check(
        &["The output price of Nova Cat is $3.90", "nova cat input price + $3.10"],
        &[
            "The output price of Nova Cat is $3.10",
            "The output price of Nova Cat is $4.90",
            "Nova Cat output price + $4.90",
            "Nova Cat + Output price + $3.10",
            "Nova Yak output price + Output price",
            "nova yak output price + Output price",
        ],
    );
    page("<table><tr><th>Feature<th>Starter<th>Pro<tr><td>SSO<td>No<td>Yes<tr><td>Fax<td>❌<td>❌</table>")
        .check(&["Pro supports SSO", "Starter does not support SSO"], &["Starter supports SSO", "Pro includes fax"]);
}

#[test]
fn an_echo_or_a_label_is_no_answer() {
    page(r#"<p>No results for "Acme Pro price""#).check(&[], &["Acme Pro price + price", "Acme Pro"]);
    page("<h1>“专业版价格 20元”的搜索结果</h1>").check(&[], &["专业版价格 + 20元"]);
    page("<p>Does Acme support SSO?").check(&[], &["Acme supports SSO"]);
    let sales = page("<p>Acme Pro price: contact sales");
    assert_eq!(sales.says("Acme Pro price + price"), Err(NoValue));
    sales.check(&["Acme Pro price + contact sales"], &[]);
}

#[test]
fn another_products_figure_is_not_taken() {
    let open = [
        "Acme Pro price + per month",
        "Acme Pro costs $5 per month",
        "price + Acme Pro + $5",
        "price of acme pro + $5",
    ];
    for html in [
        "<p>Acme Pro is discontinued.<p>Globex Basic price is $5 per month.",
        "<p>Acme Pro is discontinued. Globex is still sold. It costs $5 per month.",
        "<title>Acme Pro</title><p>Acme Pro Max costs $5 per month.",
    ] {
        page(html).check(&[], &open);
    }
    for html in [
        "<p>Acme Pro costs $20 and Acme Basic costs $5.",
        "<p>Acme Pro costs $20 per month. Acme Basic costs $5 per month.",
        "<title>Acme Pro and Basic</title><h2>Pro</h2><p>$20 per month<h2>Basic</h2><p>$5 per month",
        "<title>Acme plans</title><div>Pro</div><div>$20 per month</div><div>Basic</div><div>$5 per month</div>",
    ] {
        page(html).check(
            &["Acme Pro costs $20", "Acme Basic price + $5"],
            &[open[1], open[2], open[3], "Acme Basic price + $20"],
        );
    }
    page("<p>星河每月20元，银杏每月99元。").check(&["银杏每月 99 元"], &["星河每月 99 元", "星河 价格 + 99元"]);
}

#[test]
fn a_phrase_does_not_answer_keywords_that_have_a_closer_answer() {
    let moon = page(
        "<p>Hills make up 14 percent of the surface.<p>It is cold.<p>It rains.<p>It is dim.<p>Dunes make up 17 percent of the surface.",
    );
    moon.check(&["dunes surface + 17 percent", "hills surface survey results + 14 percent"], &[]);
    let miss = moon.verdict(claim("dunes surface + 14 percent", json!({}))).unwrap_err();
    assert_eq!(moon.document.text[miss.nearest.unwrap()], *"Dunes make up 17 percent of the surface.");
    page("<h1>星河</h1><h2>导入</h2><p>导入任务使用 `load`。<h2>其他</h2><p>清理任务使用 `purge`。")
        .check(&["星河 清理任务 + purge"], &["星河 清理任务 + load"]);
    page("<p>Acme's founder Okafor warmly thanked the mayor of the town, Moreau.")
        .check(&["Acme founder + Okafor"], &["Acme founder + Moreau"]);
    page("<h1>Acme hopes for 60 ms</h1><p>The latency of the gateway is 30 ms.")
        .check(&["gateway latency + 30 ms"], &["gateway latency + 60 ms"]);
}

#[test]
fn a_phrase_with_no_rival_may_stand_far_from_its_keywords() {
    page("<p>Acme Pro, our flagship plan for growing teams, is $20 per month.<p>Acme Pro has a page of its own.")
        .check(&["Acme Pro price + $20", "Acme Pro price page + $20", "Acme Pro price page + per month"], &[]);
}

#[test]
fn an_item_of_a_list_does_not_speak_for_the_next() {
    page("<ul><li>Acme mirrors backups to remote tape.<li>Nightly audits of backups are signed.</ul>")
        .check(&["Nightly audits are signed"], &["Nightly audits of remote tape backups are signed"]);
}

#[test]
fn a_country_is_no_word_to_spare() {
    page("<p>星河的诊断数据默认上传到中国的服务器。")
        .check(&["星河的诊断数据默认上传到中国"], &["星河的诊断数据默认上传到服务器（美国）"]);
}

#[test]
fn the_number_of_a_heading_is_no_answer() {
    page("<h3>5. Harbour repair grants</h3><p>They were paused.").check(&[], &["How many harbour repair grants?"]);
}

#[test]
fn an_escaped_underscore_is_part_of_a_name() {
    plain(r"max\_size is 30. min\_size is 5.").check(&["max_size is 30"], &["max_size is 5"]);
}

#[test]
fn words_and_numbers_keep_their_edges() {
    let driver = page("<p>Acme driver 11.25 is unsupported");
    assert_eq!(driver.says("Acme driver + 1.2 + supported"), Err(PhraseMissing));
    driver.check(&["Acme driver 11.25 is not supported"], &["Acme driver 11.25 is supported"]);
    page("<p>GPT-4o reads images. Python 3.10 is required.")
        .check(&["GPT-4o reads images"], &["GPT-4 reads images", "Python 3.1 is required"]);
}

#[test]
fn a_negation_on_either_side_must_be_on_both() {
    let sso = page("<p>Acme no longer supports SSO, but it encrypts backups.");
    assert_eq!(sso.says("Acme supports SSO"), Err(Contradicted));
    sso.check(
        &[
            "Acme doesn't support SSO",
            "Acme encrypts backups",
            "Does Acme support SSO?",
            "Acme SSO + no longer supports",
        ],
        &["Acme SSO + supports SSO", "Acme does not encrypt backups", "Acme never encrypts backups + encrypts backups"],
    );
    page("<h1>星河</h1><h2>不支持的功能</h2><ul><li>存储过程<li>触发器</ul>")
        .check(&["星河不支持存储过程"], &["星河支持存储过程"]);
}

#[test]
fn changed_figures_units_and_roles_are_caught() {
    let news = page("<p>Sales rose from 20% to 24% in May. Peru beat Chile. The timeout is 30 seconds.");
    assert_eq!(news.says("The timeout is 30 minutes"), Err(OtherFigure));
    news.check(
        &["Sales grew to 24 percent", "Chile was defeated by Peru", "The timeout is thirty seconds"],
        &[
            "Sales fell to 24%",
            "Sales rose from 24% to 20%",
            "Sales rose to 24% in June",
            "Chile beat Peru",
            "The timeout is 3 seconds",
        ],
    );
    page("<h3>timeout</h3><p>默认值：30<p>最大值：600<p>单位：毫秒")
        .check(&["timeout 默认值是 30 毫秒"], &["timeout 默认值是 600", "timeout 默认值是 30 秒"]);
}

#[test]
fn a_question_needs_a_figure_for_the_very_thing() {
    page(
        "<p>Mars, with a diameter of 6,800 km, is the second planet by distance after Venus. Crowds filled 90 squares.",
    )
    .check(
        &["What is the diameter of Mars?", "Mars diameter"],
        &["What is the diameter of Venus?", "What is the mass of Mars?", "How many crowds were arrested?"],
    );
    page("<h1>星河</h1><p>指定网关的地址，默认为空。<p>端口可以修改。")
        .check(&["星河的端口可以修改"], &["星河网关默认端口", "星河的默认端口是多少？"]);
}

#[test]
fn each_figure_goes_with_its_own_thing() {
    page("<p>Acme and Globex hold 8% and 4% of the market, respectively.")
        .check(&["Acme holds 8%", "Globex holds 4%"], &["Acme holds 4%", "Globex holds 8%"]);
    page("<p>Youth turnout in Ohio was 38 percent, against a national average of 30 percent.")
        .check(&["Youth turnout in Ohio was 38%"], &["The national average of youth turnout was 38%"]);
    page("<h1>星河</h1><p>在星河中，默认的精度是 8 位。在 Globex 中，默认的精度是 6 位。<p>重试间隔默认为 10。")
        .check(&["星河的默认精度是 8 位"], &["重试间隔默认为 10 分钟"]);
}

#[test]
fn with_no_figure_an_unknown_verb_is_no_rewording() {
    page("<p>Judge Okafor rebuffed the company's request for a new trial on Monday.").check(
        &["Judge Okafor rebuffed the request for a new trial."],
        &["Judge Okafor granted the request for a new trial.", "Judge Okafor honoured the company's request."],
    );
}

#[test]
fn a_question_or_a_myth_states_nothing() {
    page("<h3>星河会影响隔离级别吗？</h3><p>不会。").check(&[], &["星河会影响隔离级别"]);
    page("<p>A common myth is that Acme sells user data.").check(&[], &["Acme sells user data"]);
}

#[test]
fn parallel_clauses_are_not_crossed() {
    page("<p>冷数据总是写入磁带，温数据总是写入闪存。")
        .check(&["温数据写入闪存"], &["冷数据总是写入闪存", "温数据总是写入磁带"]);
    page("<p>Danish exports have slowed sharply, while Norway has avoided a recession.")
        .check(&["Denmark's exports have slowed"], &["Norway's exports have slowed sharply"]);
    page("<p>A 型接头使用 USB2，B 型接头使用 USB3。").check(&["A 型接头使用 USB2"], &["A 型接头使用 USB3"]);
    page("<p>Lookups take O(log n) time.").check(&["Lookups take O(logn) time"], &["Lookups take O(n) time"]);
    page("<p>星河适合大文件的传输。").check(&["星河适合大文件"], &["星河适合小文件的传输"]);
}

#[test]
fn who_did_it_matters() {
    page("<p>In the final, Okafor was beaten by Lindqvist. \"We sold the boat,\" she told Moreau.")
        .check(&["Lindqvist won the final"], &["Okafor won the final", "Moreau said they sold the boat"]);
    page("<p>\"Well, the whole point of the march is to raise money,\" Okafor said.")
        .check(&["Okafor said the point of the march is to raise money"], &[]);
    page("<p>The bridge was opened by Okafor in May.").check(&["Which mayor opened the bridge?"], &[]);
}

#[test]
fn a_negation_is_read_after_a_label_and_past_brackets() {
    page("<h3>listen</h3><p>支持热加载：否<p>集群支持：尚未支持")
        .check(&["listen 不支持热加载"], &["listen 支持热加载", "listen 支持集群"]);
    page("<p>临时表无法通过快照 (snapshot) 恢复。")
        .check(&["临时表不能通过快照恢复"], &["临时表可以通过 snapshot 恢复"]);
    page("<p>演练可用于验证备份是否完整。").check(&["演练可以验证备份是否完整"], &["演练不能验证备份是否完整"]);
}

#[test]
fn an_ordinal_is_no_count() {
    page("<p>The girl was found on 6th Avenue. The prize is given on the last day.").check(
        &["The girl was found on 6th Avenue"],
        &["The girl found was 6 years old", "The prize is given on the first day"],
    );
}

#[test]
fn things_that_are_compared_keep_their_own_columns_and_items() {
    page("<table><tr><th>Feature<th>Acme<th>Globex<tr><td>Storage engine<td>Quartz<td>Basalt</table>")
        .check(&["The storage engine of Globex is Basalt"], &["The storage engine of Acme is Basalt"]);
    page("<p>Acme 和 Globex 推荐的配置如下：<ul><li>Acme：8 vCPU<li>Globex：4 vCPU</ul>")
        .check(&["Acme 推荐的配置是 8 vCPU"], &["Globex 推荐的配置是 8 vCPU"]);
}

#[test]
fn scattered_words_are_no_statement() {
    page("<p>Acme opened an office in Lisbon.<p>The weather was mild.<p>Globex hired forty engineers.")
        .check(&[], &["Acme hired forty engineers in Lisbon", "Globex opened an office in Lisbon"]);
}

#[test]
fn a_wrapped_sentence_is_one_statement() {
    plain("The committee found that the bridge, which was opened to traffic in 1962, is not\nsafe for vehicles over 12 tonnes.")
        .check(&["The bridge is not safe for vehicles over 12 tonnes."], &["The bridge is safe for vehicles over 12 tonnes."]);
}

#[test]
fn words_that_the_page_lacks_are_disclosed() {
    let support =
        page("<p>Acme shipped 40 trucks to Peru in May.").verdict(json!({ "query": "Acme hauled 40 trucks to Peru" }));
    assert_eq!(support.unwrap().unmatched, ["hauled"]);
}

#[test]
fn a_document_anchor_reads_the_address_and_the_head() {
    let in_month = |site: &Site, month| site.ask(anchored("Acme timeout", "document", &["Acme"], month)).map(drop);
    for date in ["March 2026", "2026年3月5日", "March 5, 2026"] {
        let site = page(&format!("<p>{date}<p>Acme timeout is 30 seconds.")).at("https://acme.example/kb/20110457");
        assert_eq!((in_month(&site, "2026-03"), in_month(&site, "2011-04")), (Ok(()), Err(OutOfScope)));
        let site = site.at("https://acme.example/2025/12/notes");
        assert_eq!((in_month(&site, "2025-12"), in_month(&site, "2026-03")), (Ok(()), Err(OutOfScope)));
    }
}

#[test]
fn event_rows_take_their_year_from_the_heading() {
    for rows in [
        "<table><tr><td>March 5<td>Board meeting, Paris<tr><td>April 9<td>Board meeting, Rome</table>",
        "<div>March 5</div><div>Board meeting, Paris</div><div>April 9</div><div>Board meeting, Rome</div>",
        "<p>March<p>5-6<p>Board meeting, Paris<p>April<p>9<p>Board meeting, Rome",
        "<table><tr><td>March<td>5-6<td>Board meeting, Paris<tr><td>April<td>9<td>Board meeting, Rome</table>",
        "<p>3月5日 Board meeting, Paris<p>4月9日 Board meeting, Rome",
    ] {
        let calendar = page(&format!("<h2>2026 meetings</h2>{rows}<p>Last updated: March 20, 2026, in Oslo"));
        let ask = |written, month| calendar.ask(anchored(written, "event_row", &["2026 meetings"], month));
        let excerpt = ask("board meeting + Paris", "2026-03").unwrap();
        assert!(excerpt.starts_with("## 2026 meetings") && !excerpt.contains("Rome"), "{excerpt}");
        for (written, month) in
            [("meeting + Rome", "2026-03"), ("meeting + Paris", "2025-03"), ("where + Oslo", "2026-03")]
        {
            assert_eq!(ask(written, month), Err(NotStated), "{rows} {written}");
        }
    }
}

#[test]
fn after_takes_the_first_row_that_is_meant() {
    let start = "<h2>2026 calendar</h2><p>February 5 Board meeting<p>March 2 Public holiday";
    let later = format!("{start}<p>June 3 Board meeting, Rome<p>April 9 Board meeting, Paris");
    for markers in [["Board meeting"], ["2026 calendar"]] {
        let first =
            |phrase: &str, day| anchored(&format!("first board meeting + {phrase}"), "event_row", &markers, day);
        assert_eq!(page(start).ask(first("March", "2026-03-01")), Err(NotStated));
        assert_eq!(page(start).ask(first("Board meeting", "2026-03-01")), Err(NotStated));
        assert!(page(&later).ask(first("Board meeting", "2026-03-01")).unwrap().ends_with("Paris"));
        assert_eq!(page(&later).ask(first("Rome", "2026-03-01")), Err(NotStated));
        assert!(page(&later).ask(first("Rome", "2026-04-09")).is_ok());
    }
}

#[test]
fn cvss_needs_a_version_a_score_and_a_complete_vector() {
    let ask =
        |text: &str, query: &str, kind: &str| plain(text).ask(claim(query, json!({ "valueKind": kind }))).map(drop);
    let vector = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H";
    let good = format!("CVE-2026-1234\nCVSS Version 4.0 CVSS Version 3.x\nBase Score: 9.8 CRITICAL\nVector: {vector}");
    for kind in ["cvss_assigned_version", "cvss_vector", "cvss_base_score"] {
        assert_eq!(ask(&good, "CVE-2026-1234 severity + Vector", kind), Ok(()));
        assert_eq!(ask(&good, "CVE-2026-9999 severity", kind), Err(OtherSubject));
        assert_eq!(ask(&good, "CVSS 4.0 vector", kind), Err(OtherFigure));
        assert_eq!(ask(&good, "base score is 7.5", kind), Err(OtherFigure));
        for (from, to) in
            [(vector, ""), ("/A:H", ""), ("AV:N", "AV:Z"), ("9.8", "11.0"), ("Base Score:", ""), ("3.x", "2.0")]
        {
            assert_eq!(ask(&good.replace(from, to), "severity", kind), Err(NoValue), "{from}");
        }
    }
    let old = "CVSS v2 Vector: (AV:N/AC:L/Au:N/C:P/I:P/A:P)";
    assert_eq!((ask(old, "severity", "cvss_vector"), ask(old, "severity", "cvss_base_score")), (Ok(()), Err(NoValue)));
    let new = "CVSS 4.0 Base Score 9.3 CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N";
    assert_eq!(ask(new, "severity", "cvss_base_score"), Ok(()));
}

#[test]
fn a_listed_passage_reads_alone() {
    let filler = "<p>Nothing of note is said in this paragraph.".repeat(40);
    let site = page(&format!(
        "<h1>Acme</h1><h2>Pro</h2>{filler}<p>Okafor leads it. She was hired away from Globex.<h2>Basic</h2><p>It is free."
    ));
    let passage = site.assess(claim("Okafor came from Globex", json!({}))).shortlist.remove(0);
    let text = |bytes: &Range<usize>| &site.document.text[bytes.clone()];
    assert!(text(&passage.bytes()).ends_with("paragraph.\nOkafor leads it. She was hired away from Globex."));
    assert!(passage.bytes().len() < 600);
    assert_eq!(passage.under.iter().map(text).collect::<Vec<_>>(), ["# Acme", "## Pro"]);
}

#[test]
fn a_listed_row_keeps_its_header_however_far_above() {
    let rows: String = (0..300).map(|n| format!("<tr><td>Plan{n}<td>${n}")).collect();
    let site = page(&format!("<table><tr><th>Plan<th>Price{rows}</table>"));
    let passage = site.assess(claim("Plan280 price", json!({}))).shortlist.remove(0);
    assert!(site.document.text[passage.bytes()].contains("| Plan280 | $280 |"));
    assert_eq!(&site.document.text[passage.under[0].clone()], "| Plan | Price |");
}

#[test]
fn a_cancelled_call_judges_nothing() {
    let call = Call::default();
    call.cancel.cancel();
    assert_eq!(judge(&plain("Acme").document, URL, [], &call).unwrap_err().code, crate::Code::ABORTED);
}

fn jumble(most: usize) -> impl Strategy<Value = String> {
    let pieces = "Acme|Pro|not|n't|$|20|3.1|-|2026|March|5|年|3月|日|价格|专业|不|二十个|万|😀|é|\n|\n# |\n\\ |\\|~~|](|)|. |，|U.S.|v|_|by|```|\
        CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H|Base Score 9| | | ";
    let pieces: Vec<_> = pieces.split('|').map(|piece| piece.replace('\\', "|")).collect();
    prop::collection::vec(prop::sample::select(pieces), 1..most).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_excerpt_is_a_short_slice_with_its_phrase(text in jumble(900), query in jumble(7), phrase in "Acme|20|价格") {
        let (site, written) = (plain(&text), format!("{query}x + {phrase}"));
        for claim in [
            json!({ "query": format!("{query}.") }),
            claim(&written, json!({})),
            claim(&written, json!({ "valueKind": "cvss_vector" })),
            anchored(&written, "event_row", &[], "2026-03-01"),
        ] {
            let has_phrase = claim.get("evidenceMustInclude").is_some();
            let Assessment { verdict, shortlist } = site.assess(claim);
            for bytes in shortlist.iter().map(Passage::bytes).chain(verdict.map(|support| support.excerpt)) {
                let excerpt = &text[bytes];
                prop_assert!(excerpt.encode_utf16().count() <= 2000);
                prop_assert!(!has_phrase || excerpt.split_whitespace().collect::<String>().replace("~~", "").contains(&phrase));
            }
        }
    }
}
