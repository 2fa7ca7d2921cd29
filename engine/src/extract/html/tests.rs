use super::*;

fn page(html: &str, rendering: HtmlRendering) -> Result<Document> {
    read(html.as_bytes(), &ReadHints { html: rendering, ..ReadHints::default() })
}

fn visible(html: &str) -> String {
    page(html, HtmlRendering::Visible).unwrap().text
}

fn markdown(html: &str) -> String {
    fragment_text(html, HtmlRendering::Whole)
}

fn main(html: &str) -> String {
    page(html, HtmlRendering::Main).unwrap().text
}

fn paragraphs(count: usize) -> String {
    let paragraph = |n| {
        format!(
            "<p>Paragraph {n} says, at some length and with a few commas, how the billing database was moved to its new home without anyone noticing.</p>"
        )
    };
    (0..count).map(paragraph).collect()
}

#[test]
fn inline_markup_adds_nothing_but_what_changes_the_meaning() {
    assert_eq!(visible("<p>专业版<b>价格</b>为每月<a href=x>20</a>元"), "专业版价格为每月20元");
    assert_eq!(
        visible("<form><p>it&rsquo;s&nbsp;&yen;20, 10<sup>6</sup> on the 1<sup>st</sup>"),
        "it’s ¥20, 10^6 on the 1st"
    );
    assert_eq!(
        visible("<del> $5 </del> $20 <span style='text-decoration: line-through'>$9</span>"),
        "~~$5~~ $20 ~~$9~~"
    );
    assert_eq!(visible("<s><p>a</p><p>b</p></s><ruby>漢<rt>kan</rt></ruby>da&shy;ta"), "~~a~~\n~~b~~\n漢data");
}

#[test]
fn hidden_text_is_dropped() {
    let html = "<style>.old{display:none} .tab{display:none} .tab.on{display:block} @media print{.ad-free{display:none}}</style>
        <nav>Home</nav><div hidden>Old price $5 per month</div><p style='DISPLAY: none !important'>a</p><p aria-hidden=true>b</p>
        <p style=visibility:hidden>c</p><p class=old>d</p><script>e</script><!-- f --><select><option>g</select>
        <p class='tab on'>Now</p><p class='ad-free hidden md:block'>$20</p><footer>Legal</footer>";
    assert_eq!(visible(html), "Now\n$20");
}

#[test]
fn an_article_that_waits_for_a_script_is_kept() {
    let wechat =
        "<h1>标题</h1><div id=js_content style='visibility:hidden;opacity:0'><p>一</p><p>二</p><p hidden>三</p></div>";
    assert_eq!(main(wechat), "一\n\n二\n");
    assert_eq!(visible(wechat), "# 标题\n一\n二");
    let faded = format!("<h1>Title</h1><div style=visibility:hidden>{}</div>", paragraphs(5));
    assert!(main(&faded).contains("Paragraph 4") && visible(&faded).contains("Paragraph 4"));
}

#[test]
fn a_table_row_is_a_line() {
    let table = "<table><tr><th>Model<th>Input<th>Output<tr><td rowspan=2><p>A</p><p>mini<td><td>$2<tr><td colspan=2>free</table>";
    assert_eq!(
        visible(table),
        "| Model | Input | Output |\n| --- | --- | --- |\n| A mini | | $2 |\n| A mini | free | |"
    );
    assert_eq!(visible("<h2>2026</h2><table><td>March 5<td>Paris</table>"), "## 2026\n| March 5 | Paris |");
    assert_eq!(markdown("<table><td>a|b<td>c</table>"), "| a\\|b | c |\n| --- | --- |");
}

#[test]
fn a_layout_table_is_not_a_table() {
    assert_eq!(visible("<table><td>Menu<td><p>Text<table><td>a<td>b</table></table>"), "Menu\nText\n| a | b |");
}

#[test]
fn lists_and_quotations_are_indented() {
    let html = "<ol start=9><li><p>Run <code>ls</code><pre>a\n b</pre><li>Then<ul><li>this</ul></ol><blockquote>x<br>y</blockquote>";
    assert_eq!(markdown(html), "9. Run `ls`\n   ```\n   a\n    b\n   ```\n10. Then\n    - this\n\n> x\n> y");
}

#[test]
fn code_keeps_its_lines_and_language() {
    for html in [
        "<pre><code class='hljs language-python'>if a:\n  b</code></pre>",
        "<div class='highlight-python'><div class=highlight><button>Copy</button><pre><span class=linenos>1</span>if a:\n  b</pre></div></div>",
        "<figure class='highlight python'><table><tr><td class=gutter><pre>1<br>2</pre><td class=code><pre><span class=line>if a:</span><br><span class=line>  b</span></pre></table></figure>",
        "<pre data-lang=python><code>if a:</code><code>&nbsp; b</code></pre>",
        "<pre class='brush: python;'><div>if a:</div><div>  b</div></pre>",
    ] {
        assert_eq!(markdown(html), "```python\nif a:\n  b\n```", "{html}");
        assert!(
            main(&format!("<article>{}{html}</article>", paragraphs(4))).ends_with("```python\nif a:\n  b\n```\n"),
            "{html}"
        );
    }
    assert_eq!(markdown("<pre>```\nx\n```</pre>"), "````\n```\nx\n```\n````");
}

#[test]
fn main_content_leaves_out_what_surrounds_it() {
    let html = format!(
        "<title>Moving day | Acme</title><meta property=article:published_time content=2026-03-01><header>Acme</header>
        <div class=sidebar><a href=/a>Archive</a></div><article><h1>Moving day</h1><p class=byline>A. Writer</p>{}
        <p><a href=/b>Read another story</a></p><h2>Next</h2>{}<div class=share-bar>Share this</div></article><footer>Legal</footer>",
        paragraphs(3),
        paragraphs(1)
    );
    let document = page(&html, HtmlRendering::Main).unwrap();
    assert_eq!((document.title.as_deref(), document.date.as_deref()), (Some("Moving day"), Some("2026-03-01")));
    assert_eq!(document.text.trim_end(), markdown(&format!("{}<h2>Next</h2>{}", paragraphs(3), paragraphs(1))));
}

#[test]
fn the_body_is_kept_when_scoring_keeps_a_sliver() {
    let entries: String = (0..400).map(|n| format!("<div class=row>Entry {n} is short")).collect();
    let text = main(&format!("<div>{}</div>{entries}", paragraphs(2)));
    assert!(text.contains("Entry 0 ") && text.contains("Entry 399 "));
}

#[test]
fn a_shell_gives_its_data_or_says_that_it_has_none() {
    let data = r#"<script type=application/ld+json>{"@type":"Product","name":"Pro","offers":{"price":20}}</script>"#;
    assert_eq!(visible(&format!("{data}<div id=app></div>")), "name: Pro\nprice: 20");
    assert!(!visible(&format!("{data}{}", paragraphs(9))).contains("price"));
    assert_eq!(page("<div id=app></div><script>go()</script>", HtmlRendering::Main).unwrap_err().code, NO_TEXT_LAYER);
}

#[test]
fn depth_costs_no_stack() {
    assert_eq!(main(&format!("{}deep", "<b><div>".repeat(1500))), "deep\n");
}
