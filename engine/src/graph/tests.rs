use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::links::Link;
use super::*;

fn item(path: &str) -> KbItem {
    KbItem {
        id: 0,
        kind: if path.starts_with("url:") { KbKind::Web } else { KbKind::Doc },
        path: path.into(),
        title: path.into(),
        url: None,
        tags: None,
        sha256: String::new(),
        bytes: 1000,
        lines: 1,
        chunks: 1,
        updated_at: 0,
        missing: None,
    }
}

fn draw(documents: &[(&str, &str)]) -> Galaxy {
    let terms: Vec<Terms> = documents.iter().map(|(title, text)| Terms::read(title, &[], text)).collect();
    let items = documents.iter().map(|(title, _)| item(title)).collect();
    Galaxy::draw(items, &terms.iter().collect::<Vec<_>>(), 0, &Call::default()).unwrap()
}

fn keywords(title: &str, text: &str) -> Vec<String> {
    draw(&[(title, text)]).nodes.remove(0).keywords
}

fn spellings(text: &str) -> Vec<String> {
    let mut all: Vec<String> = Terms::read("", &[], text).iter().map(|term| term.spelling.into()).collect();
    all.sort();
    all
}

#[test]
fn chinese_keywords_are_whole_words_and_compounds() {
    let text = "我们可以使用线程池来复用线程。线程池满了以后，任务会进入阻塞队列。如果阻塞队列也满了，线程池就会拒绝任务。\
                所以需要为线程池选择有界的阻塞队列。";
    assert_eq!(keywords("笔记", text)[..2], ["线程池", "阻塞队列"]);
    assert!(
        !spellings(text).iter().any(|word| ["我们", "可以", "使用", "如果", "程池", "池"].contains(&word.as_str()))
    );
}

#[test]
fn traditional_chinese_keeps_its_spelling_and_links_to_simplified() {
    let galaxy = draw(&[("甲", "數據庫的索引損壞，重建索引。數據庫恢復。"), ("乙", "数据库的索引很大。数据库很慢。")]);
    assert!(galaxy.nodes[0].keywords.contains(&"數據庫".into()));
    assert!(galaxy.edges[0].keywords.contains(&"數據庫".into()));
}

#[test]
fn japanese_is_cut_at_changes_of_script() {
    assert_eq!(spellings("データベースの障害を調べる"), ["データベース", "障害"]);
}

#[test]
fn english_keywords_are_phrases_in_their_commonest_spelling() {
    let text = "Garbage collection pauses the program. We tuned garbage collection, and then garbage collection was \
                quicker. See the JVM flags. The JVM is told of it.";
    assert_eq!(keywords("Notes", text)[..2], ["garbage collection", "JVM"]);
}

#[test]
fn a_stop_word_takes_its_inflections_with_it_but_not_its_relatives() {
    assert_eq!(spellings("It contains, provided and specifies: containers, providers."), ["containers", "providers"]);
}

#[test]
fn names_keep_their_signs() {
    assert_eq!(
        spellings("C++, C#, Node.js, read-only and user_id. Kafka's."),
        ["C#", "C++", "Kafka", "Node.js", "read-only", "user_id"]
    );
}

#[test]
fn what_a_reader_does_not_see_and_serial_numbers_are_no_keywords() {
    let text = "---\naliases: [frontmatter]\n---\n[Kafka](https://broker.example/target) ![diagram](picture.png) \
                https://bare.example/address ada@mail.example @nickname @[linked](u) v1.2.3 9f86d081884c 2024\n\n\
                <div class=\"wrapper\"><script>tracker()</script><!-- remark -->&nbsp;Raft</div>";
    assert_eq!(spellings(text), ["Kafka", "Raft"]);
}

#[test]
fn a_footer_that_every_document_has_is_neither_keyword_nor_link() {
    let subjects = ["Kafka", "Redis", "Nginx", "Docker", "Postgres", "Terraform"];
    let texts =
        subjects.map(|name| format!("About {name}.\n\nAcme Corporation handbook. Strictly confidential. 内部资料"));
    let galaxy = draw(&subjects.iter().zip(&texts).map(|(title, text)| (*title, text.as_str())).collect::<Vec<_>>());
    assert_eq!(galaxy.nodes.iter().flat_map(|node| &node.keywords).collect::<Vec<_>>(), subjects);
    assert!(galaxy.edges.is_empty());
}

const TWO_TOPICS: [(&str, &str); 7] = [
    ("Kafka brokers", "A broker holds partitions. Each partition has replicas."),
    ("Kafka consumers", "A consumer reads a partition from a broker."),
    ("Kafka replicas", "Replicas of a partition live on another broker."),
    ("红烧肉", "五花肉加酱油和冰糖，小火红烧。"),
    ("红烧鱼", "鱼煎过以后加酱油和冰糖，小火红烧。"),
    ("红烧排骨", "排骨加酱油和冰糖，小火红烧。"),
    ("Tides", "The moon moves the ocean."),
];

#[test]
fn topics_become_labelled_clusters_and_a_stranger_stays_alone() {
    let galaxy = draw(&TWO_TOPICS);
    let clusters: Vec<_> = galaxy.nodes.iter().map(|node| node.cluster).collect();
    assert_eq!(clusters, [Some(0), Some(0), Some(0), Some(1), Some(1), Some(1), None]);
    assert!(galaxy.clusters[0].label.contains("Kafka"), "{:?}", galaxy.clusters);
    assert!(galaxy.clusters[1].keywords.contains(&"酱油".into()), "{:?}", galaxy.clusters);
    assert!(galaxy.edges.iter().all(|edge| !edge.keywords.is_empty() && edge.source < edge.target));
    assert_eq!(galaxy, draw(&TWO_TOPICS));
}

#[test]
fn nothing_and_empty_documents_still_make_a_map() {
    assert!(draw(&[]).nodes.is_empty());
    assert_eq!(draw(&[("", ""), ("", "…")]).nodes.len(), 2);
}

#[test]
fn identical_documents_get_only_a_few_links_each() {
    let galaxy = draw(&[("Kafka", "A broker holds partitions."); 300]);
    assert!((300..=4 * 300).contains(&galaxy.edges.len()), "{}", galaxy.edges.len());
}

#[test]
fn a_cancelled_call_stops() {
    let call = Call::default();
    call.cancel.cancel();
    assert_eq!(Galaxy::draw(Vec::new(), &[], 0, &call).unwrap_err().code, Code::ABORTED);
}

#[test]
fn a_full_map_keeps_the_newest_of_every_folder_and_the_clips() {
    let newest_first = ["big/1.md", "big/2.md", "big/3.md", "big/4.md", "small/1.md", "url:https://a.example/x"];
    let chosen: Vec<_> = choose(newest_first.map(item).into(), 4).into_iter().map(|item| item.path).collect();
    assert_eq!(chosen, ["big/1.md", "big/2.md", "small/1.md", "url:https://a.example/x"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_planet_touches_another_or_the_sun(
        radii in prop::collection::vec(3.5..22.0, 1..90),
        pairs in prop::collection::vec((0..90usize, 0..90usize, 0.04..1.0f32), 0..250),
    ) {
        let link = |&(a, b, weight): &(usize, usize, f32)| Link { source: a.min(b), target: a.max(b), weight };
        let links: Vec<Link> = pairs.iter().map(link).filter(|link| link.source < link.target && link.target < radii.len()).collect();
        let map = layout::arrange(&radii, &links, &clusters::find(radii.len(), &links), &Call::default()).unwrap();
        for (index, one) in map.planets.iter().enumerate() {
            prop_assert!(one.x.hypot(one.y) > one.radius + map.sun_radius);
            for other in &map.planets[..index] {
                prop_assert!((one.x - other.x).hypot(one.y - other.y) > one.radius + other.radius + 1.0);
            }
        }
    }

    #[test]
    fn every_term_is_a_slice_of_one_line(text in "([a-cA-C1 \n\t@.'’+#_-]|线程|池|數據|の|データ|é|İ|한국|😀|\u{f900}|\u{20000}){0,200}") {
        for spelling in spellings(&text) {
            prop_assert!(text.contains(&spelling) && !spelling.contains(['\n', '\t']));
        }
    }
}
