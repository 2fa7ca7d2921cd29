//! The map as the browser receives it, and the steps that draw it.

use rayon::prelude::*;

use super::keywords::Keywords;
use super::terms::Terms;
use super::{clusters, layout, links};
use crate::knowledge::{KbItem, KbKind};
use crate::wire::{apply, wire};
use crate::{Call, Result};

const NODE_KEYWORDS: usize = 6;
const EDGE_KEYWORDS: usize = 3;
const LABEL_KEYWORDS: usize = 2;
const CLUSTER_KEYWORDS: usize = 5;

/// A map of the knowledge base. The sun is at the origin, and lengths are in pixels at natural size.
#[apply(wire)]
#[derive(PartialEq)]
pub struct Galaxy {
    /// The planets.
    pub nodes: Vec<GalaxyNode>,
    /// Links from each planet to its nearest few.
    pub edges: Vec<GalaxyEdge>,
    /// Groups of related planets, largest first.
    pub clusters: Vec<GalaxyCluster>,
    /// The radius of the sun.
    pub sun_radius: f32,
    /// The width of an orbit over its height.
    pub aspect: f32,
    /// How many items are not on the map, because it is full.
    pub omitted: usize,
}

/// One document, clip or experience.
#[apply(wire)]
#[derive(PartialEq)]
pub struct GalaxyNode {
    /// Its position in `nodes`.
    pub id: usize,
    /// What sort of item it is.
    pub kind: KbKind,
    /// As `kb_read` takes it.
    pub path: String,
    /// Its title.
    pub title: String,
    /// The size of its text, in bytes.
    pub bytes: u32,
    /// What it is about, strongest first.
    pub keywords: Vec<String>,
    /// Its cluster's position in `clusters`. An item with no link has none.
    pub cluster: Option<usize>,
    /// Its centre, rightwards.
    pub x: f32,
    /// Its centre, downwards.
    pub y: f32,
    /// Grows with its text.
    pub radius: f32,
}

/// Two planets that share keywords.
#[apply(wire)]
#[derive(PartialEq)]
pub struct GalaxyEdge {
    /// The lower of the two ids.
    pub source: usize,
    /// The higher of the two ids.
    pub target: usize,
    /// How alike they are, from 0 to 1.
    pub weight: f32,
    /// What they share, strongest first.
    pub keywords: Vec<String>,
}

/// A topic, and the circle that holds its planets.
#[apply(wire)]
#[derive(PartialEq)]
pub struct GalaxyCluster {
    /// Its first keywords, joined.
    pub label: String,
    /// What sets it apart, strongest first.
    pub keywords: Vec<String>,
    /// How many planets it has.
    pub size: usize,
    /// Its centre, rightwards.
    pub x: f32,
    /// Its centre, downwards.
    pub y: f32,
    /// Its reach.
    pub radius: f32,
}

/// Tenths of a pixel are exact enough, and keep the JSON short.
fn rounded(length: f64) -> f32 {
    (length * 10.0).round() as f32 / 10.0
}

fn planet_radius(bytes: u32) -> f64 {
    (3.5 + 0.85 * (f64::from(bytes) / 100.0).powf(0.4)).min(22.0)
}

impl Galaxy {
    /// Draws `items`, whose terms are `terms`.
    pub(super) fn draw(items: Vec<KbItem>, terms: &[&Terms], omitted: usize, call: &Call) -> Result<Self> {
        let keywords = Keywords::weigh(terms);
        call.check()?;
        let links = links::nearest(&keywords);
        call.check()?;
        let members = clusters::find(items.len(), &links);
        let radii: Vec<f64> = items.iter().map(|item| planet_radius(item.bytes)).collect();
        let layout = layout::arrange(&radii, &links, &members, call)?;

        let node = |(id, (item, disc)): (usize, (KbItem, layout::Disc))| GalaxyNode {
            id,
            kind: item.kind,
            path: item.path,
            title: item.title,
            bytes: item.bytes,
            keywords: keywords.of_document(id, NODE_KEYWORDS),
            cluster: None,
            x: rounded(disc.x),
            y: rounded(disc.y),
            radius: rounded(disc.radius),
        };
        let mut nodes: Vec<_> = items.into_iter().zip(layout.planets).enumerate().map(node).collect();
        for (cluster, members) in members.iter().enumerate() {
            members.iter().for_each(|&member| nodes[member].cluster = Some(cluster));
        }

        let edge = |link: &links::Link| GalaxyEdge {
            source: link.source,
            target: link.target,
            weight: (link.weight * 100.0).round() / 100.0,
            keywords: keywords.shared(link.source, link.target, EDGE_KEYWORDS),
        };
        let cluster = |((keywords, members), disc): ((Vec<String>, &Vec<usize>), layout::Disc)| GalaxyCluster {
            label: keywords[..keywords.len().min(LABEL_KEYWORDS)].join(" · "),
            keywords,
            size: members.len(),
            x: rounded(disc.x),
            y: rounded(disc.y),
            radius: rounded(disc.radius),
        };
        let titles: Vec<&str> = nodes.iter().map(|node| node.title.as_str()).collect();
        let topics = keywords.of_groups(&members, &titles, CLUSTER_KEYWORDS);
        Ok(Self {
            nodes,
            edges: links.par_iter().map(edge).collect(),
            clusters: topics.into_iter().zip(&members).zip(layout.clusters).map(cluster).collect(),
            sun_radius: rounded(layout.sun_radius),
            aspect: layout::ASPECT as f32,
            omitted,
        })
    }
}
