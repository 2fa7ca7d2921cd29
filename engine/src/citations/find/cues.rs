//! The words, in English and Chinese, that tell a citation from a mention and a quotation from a term.

use std::sync::LazyLock;

use regex::Regex;

/// Declares patterns that are compiled on first use. They ignore case; `\b` is an ASCII word boundary.
macro_rules! patterns {
    ($($(#[$meta:meta])* $visibility:vis $name:ident = $($part:expr),+;)*) => {$(
        $(#[$meta])*
        $visibility static $name: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::citations::find::cues::compile(&[$($part),+].concat()));
    )*};
}
pub(super) use patterns;

pub(super) fn compile(pattern: &str) -> Regex {
    Regex::new(&format!("(?i){}", pattern.replace(r"\b", r"(?-u:\b)"))).expect("a valid pattern")
}

/// Marks that may stand between a cue and what it points at.
const MARKS: &str = r#"[ \t*_`<\[《“"「]*"#;
const SOURCE: &str = r"\b(?:sources?|references?|refs?|citations?|cited|footnotes|evidence|works cited|bibliography)\b|(?:参考|參考|引用|资料|資料|信息|数据|消息)?(?:来源|來源|出处|出處)|(?:参考|參考|引用)(?:资料|資料|文献|文獻|链接|文档|文件)?|依据";
const SAYS: &str = r"\b(?:says?|said|saying|states?|stated|stating|reads?|notes?|noted|noting|writes|wrote|written|warns?|warning|explains?|describes?|specif(?:y|ies)|mentions?|reports?|confirms?|adds|claims?|puts it|quot(?:e|es|ed|ing)|verbatim|words|wording|tells us|recommends?|requires?|defines?|declares?|concludes?|lists|documents|explicit|promises?)\b|写道|寫道|写着|写的是|写明|写到|指出|提到|提及|说明|說明|规定|規定|强调|表示|记载|记录|描述|声明|要求|警告|提醒|原文|原话|明确|[说說称稱]";

patterns! {
    /// A line that is, or starts with, the label of a list of sources.
    pub SOURCES_LABEL = r"^[#*_>\-—\s]*(?:", SOURCE, r")(?: used| consulted|列表|如下)?[*_\s]*(?:[:：][*_\s]*|$)";
    /// The start of a list item or a note.
    pub ITEM = r"^(?:[-*+•]\s|[0-9]{1,3}[.)、]|[\[【［])";
    /// Before a name: what follows is where something comes from.
    pub CITES = r"(?:\b(?:according to|as per|per|based on|cf\.?|(?:quoted|taken|cited|excerpt|quote) from|quoting|citing|(?:stated|noted|described|documented|explained|reported|specified|written|mentioned) (?:in|at|on|by))(?: the)?|(?:",
        SOURCE, r")[*_]*[:：]|根据|根據|依据|依照|按照|(?:^|[^数證证])[据據]|出自|引自|摘自|来源于|来源)", MARKS, "$";
    /// Before a name: what follows may be a source, or further reading.
    pub POINTS = r"(?:\b(?:see|see also|from|in|via)|[见見]|参考|參考|参阅|来自|來自|源自|在)[:：]?", MARKS, "$";
    /// After a name: it says something.
    pub SPEAKS = r#"^[ *_`>\]》”"」)）]*(?:(?:also|clearly|explicitly|further|only|which|that|it) |[,，] ?(?:which|it) |文档|文件|一文|[中里裡上内还也则就的]){0,3}(?:"#, SAYS, ")";
    /// Somewhere in a lead-in: what follows is reported speech.
    pub REPORTS = SAYS, r"|\b(?:according to|per)\b|根据|根據|依据";
    /// In the clause before a name: it is something to act on, or an example.
    pub ACTS = r"\b(?:open|opening|visit|go to|head to|navigate|browse|download|install|sign (?:up|in)|log ?in|register|create|edit|modify|update|save|saved|rename|delete|remove|copy|move|put|add|set|change|replace|point|send|post|call|curl|clone|run|running|runs|try|use|enter|paste|type|listens?|listening|served?|hosted|endpoint|such as|for example|e\.g|named|called|fetch|reach|access|submit|watch|monitor|subscribe|file an?|report (?:it|bugs|issues))\b|",
        "打开|打開|访问|訪問|前往|进入|下载|下載|安装|注册|登录|创建|新建|编辑|修改|更新|保存|重命名|删除|复制|添加|写入|设置|设为|改为|改成|配置为|指向|发送|请求|调用|克隆|运行|执行|输入|填|监听|例如|比如|名为|提交|抓取";
    /// Just before a web address: it is part of the sentence's grammar.
    pub GOVERNS = r"(?:\b(?:at|to|is|are|be|on|of|as|from|in|with|for|under|like|and|or|the|url|address)|[是为為到在从于向即用]|地址|网址)[:：]?", MARKS, "$";
    /// Before a bracket: a file's name in it only says which file is meant.
    pub GLOSSES = r"(?:\b(?:file|script|page|site|website|repo|repository|folder|template|dashboard|console|endpoint|server)|文件|脚本|页面|官网|网站|仓库|模板|控制台)\s*[(（]", MARKS, "$";
    /// The end of a lead-in: the quotation is not offered as a source's words.
    pub DISOWNS = r#"(?:\b(?:asked|asks|ask|your question|you (?:said|wrote|mentioned)|search(?:ed|ing)?(?: for)?|query|titled|entitled|called|named|section|heading|chapter|under|so-called|suggest(?:ed|ion)?|propose|reword|rewrite|for example|e\.g\.|something like|summary|in short|in other words|tl;dr|paraphras[a-z]+|roughly|translat[a-z]+|means|meaning|i\.e\.|instead of|rather than|(?:not|never|[a-z]+n['’]t|nowhere|nothing|no)(?: [a-z]+){0,2} (?:says?|states?|mentions?|contains?|find|found|see|claims?|promises?|guarantees?|include|about|like)(?: of)?|change|replace|add|type|enter|click|(?:could|might|should|can) (?:say|write|read|tell [a-z ]{1,20}))\b(?: [a-z]+){0,2}|"#,
        r"你问|您问|你说|您说|你提到|的问题|搜索|检索|查询|题为|名为|叫做|称为|所谓|标题|章节|建议改|改为|改成|换成|改写|可以写|可以说|可以这样[^，。]{0,6}|例如|比如|总结|概括|简单说|简单来说|简言之|换句话说|也就是|意思|大意|翻译|译为|译文|即|而不是|而非|输入|点击|(?:没有?|并未|未|找不到)(?:说|写|提到|提及|找到|出现|关于)过?)[了是为的如下一过来]{0,3}[ *_,，:：(（]*$";
    /// The end of a lead-in that has a word of [`DISOWNS`], and still reports a source.
    pub OWNS = r"(?:\b(?:section|heading|chapter|summary)(?: (?:also|clearly|explicitly|then))? (?:", SAYS, r")|\b(?:they|notes|docs|authors) (?:also )?add)(?: that)?[ *_,:]*$";
    /// Somewhere in the line that introduces a block quote: the writer has drafted it.
    pub DRAFTS = r"\b(?:you (?:could|can|might) (?:use|send|paste|post)|draft|template)\b|草稿|模板|可以(?:直接)?(?:发|用|贴)";
    /// Just before a name: it may be made up.
    pub EXEMPLIFIES = r"(?:\b(?:for example|such as|like|e\.g\.?)|例如|比如|形如)[,，:：]?", MARKS, "$";
    /// After a name: the answer itself says that it was not read.
    pub FAILED = r"^[ *_`>\])）]*(?:(?:could|can|did|would) ?(?:not|n['’]t)|cannot|failed|timed out|(?:is|was) (?:unreachable|down|blocked|unavailable)|(?:returned|returns|gave) (?:an? )?(?:error|[45][0-9][0-9])|[也则却都]?(?:打不开|无法|访问不了|不存在|返回了? ?[45][0-9][0-9]))";
    /// After a quotation: it is a title, or the user's words.
    pub LABELS = r"^[ *_]*(?:(?:section|heading|chapter|page|article|guide|question|button|tab|option)\b|这?一?[节章]|章节|小节|部分|一文|这个问题|的问题|按钮)";
    /// After a quotation: it describes the noun that follows, as a nickname does.
    pub DESCRIBES = r"^[ *_]*(?:的|式|这种|这样|这类|这一|之类|模式|策略|原则|(?:approach|strategy|model|pattern|principle|style|rule|policy|problem|situation|scenario|mindset|kind|type|idea)\b)";
    /// The start of a block quote that is the writer's own remark.
    pub CALLOUT = r"^[*_ ]*(?:\[!|[⚠💡📌✅❌❗ℹ📝]|(?:note|tip|hint|warning|caution|caveat|important|summary|tl;dr|bottom line|conclusion|注意|注|提示|说明|备注|警告|建议|总结|结论|小结)[*_ ]*[:：])";
    /// All that stands between a quotation and the attribution after it.
    pub ATTRIBUTES = r"^[\s*_>.,。，]*(?:[(（\[【|]|[—–―]+|--?|<sup>)?[\s*_]*(?:(?:see|from|in|per|via|according to|says|[见見]|详见|参见|来自|出自|引自|摘自|",
        SOURCE, r")[*_]*[:：]?)?", MARKS, "$";
    /// All that stands between two names of one list.
    pub JOINS = r"^[ *_`>\])）】]*(?:[,;，；、/&]|and|or|[和与及或]|以及)?(?: and| see also|另见)?[ *_`<\[(（【]*$";
}

/// Chinese words that end before a name starts, as in `根据部署手册.md`.
pub const FUNCTION_WORDS: &str = "据據见見在自于於考照从從和与與及或是的了如按由为為到看读讀阅閱即把将將对對跟但而开開";

static OPENING_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        "^.*(?:根据|根據|依据|按照|详见|参见|參見|来自|來自|出自|引自|摘自|来源于|记录在|写在|位于|打开|查看)|^(?:[据據见見在]|[和与及])",
    )
});

/// The length of the Chinese words that run into the start of a name.
pub fn opening_words(token: &str) -> usize {
    let head = token.split(['/', '\\']).next().unwrap_or(token);
    if head.is_ascii() { 0 } else { OPENING_WORDS.find(head).map_or(0, |words| words.end()) }
}

/// The last clause of `before`.
pub fn clause(before: &str) -> &str {
    let before = before.rsplit([',', ';', '，', '；', '。', '！', '？', '|']).next().unwrap_or(before);
    before.rsplit(". ").next().unwrap_or(before)
}
