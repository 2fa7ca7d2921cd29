//! Places the planets by force simulation, at two scales: each cluster on its own, then the clusters around the sun.
//!
//! Small simulations come to rest in far fewer steps than one large one, and they run side by side.

use std::f64::consts::PI;

use fjadra::{Collide, ManyBody, Node, PositionX, PositionY, Simulation, SimulationBuilder};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::clusters;
use super::links::Link;
use crate::{Call, Result};

/// The map's width over its height, to suit a screen.
pub(super) const ASPECT: f64 = 1.6;
/// The least space between two planets, and between two clusters.
const PLANET_GAP: f64 = 3.0;
const CLUSTER_GAP: f64 = 26.0;
const PLANET_STEPS: usize = 60;
const CLUSTER_STEPS: usize = 200;
const GOLDEN_ANGLE: f64 = PI * 0.763_932_022_500_210_3;

/// A circle on the map.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Disc {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) radius: f64,
}

/// Where everything is. The sun is at the origin.
pub(super) struct Layout {
    pub(super) sun_radius: f64,
    pub(super) planets: Vec<Disc>,
    /// A circle around each cluster.
    pub(super) clusters: Vec<Disc>,
}

/// Lays out planets of the given radii. No two overlap, and none touches the sun.
pub(super) fn arrange(radii: &[f64], links: &[Link], clusters: &[Vec<usize>], call: &Call) -> Result<Layout> {
    let mut seats = vec![None; radii.len()];
    for (cluster, members) in clusters.iter().enumerate() {
        members.iter().enumerate().for_each(|(seat, &planet)| seats[planet] = Some((cluster, seat)));
    }
    let mut inner_links = vec![Vec::new(); clusters.len()];
    let mut outer_links = Vec::new();
    for link in links {
        let (Some(source), Some(target)) = (seats[link.source], seats[link.target]) else { continue };
        if source.0 == target.0 {
            inner_links[source.0].push(Link { source: source.1, target: target.1, ..*link });
        } else {
            outer_links.push(Link { source: source.0, target: target.0, ..*link });
        }
    }

    let arrange_members = |(members, links): (&Vec<usize>, &Vec<Link>)| {
        arrange_cluster(members.iter().map(|&planet| radii[planet]).collect(), links, call)
    };
    let inner: Vec<Vec<Disc>> = clusters.par_iter().zip(&inner_links).map(arrange_members).collect::<Result<_>>()?;
    let reach = |discs: &Vec<Disc>| discs.iter().map(|disc| disc.x.hypot(disc.y) + disc.radius).fold(0.0, f64::max);
    let reaches: Vec<f64> = inner.iter().map(reach).collect();

    let sun_radius = 24.0 + 1.2 * (radii.len() as f64).sqrt();
    // The sun keeps a clearing for its glow and its label.
    let mut bodies = arrange_system(sun_radius * 2.4, &reaches, &clusters::between(&outer_links, |same| same), call)?;
    let loners: Vec<usize> = (0..radii.len()).filter(|&planet| seats[planet].is_none()).collect();
    let belt = belt(&bodies, loners.iter().map(|&planet| radii[planet]));
    bodies.extend(belt);
    separate(&mut bodies, CLUSTER_GAP);

    let (centres, belt) = bodies[1..].split_at(clusters.len());
    let mut planets = vec![Disc::default(); radii.len()];
    for ((members, discs), centre) in clusters.iter().zip(inner).zip(centres) {
        for (&planet, disc) in members.iter().zip(discs) {
            planets[planet] = Disc { x: centre.x + disc.x, y: centre.y + disc.y, ..disc };
        }
    }
    loners.iter().zip(belt).for_each(|(&planet, &disc)| planets[planet] = disc);
    Ok(Layout { sun_radius, planets, clusters: centres.to_vec() })
}

/// A simulation that cools to rest in `steps`.
fn cooling(steps: usize) -> SimulationBuilder {
    SimulationBuilder::default().with_alpha_decay(1.0 - 0.005_f64.powf(1.0 / steps as f64))
}

fn run(mut simulation: Simulation, steps: usize, radii: &[f64], call: &Call) -> Result<Vec<Disc>> {
    for _ in 0..steps {
        call.check()?;
        simulation.tick(1);
    }
    Ok(simulation.positions().zip(radii).map(|([x, y], &radius)| Disc { x, y, radius }).collect())
}

fn collisions(radii: &[f64], gap: f64) -> Collide {
    let radii = radii.to_vec();
    Collide::new().radius(move |body| radii[body] + gap / 2.0)
}

fn springs(links: &[Link], length: impl Fn(&Link) -> f64) -> fjadra::Link {
    let lengths: Vec<f64> = links.iter().map(length).collect();
    fjadra::Link::new(links.iter().map(|link| (link.source, link.target))).distance(move |_: &_, link| lengths[link])
}

/// One cluster's planets, around the origin.
fn arrange_cluster(radii: Vec<f64>, links: &[Link], call: &Call) -> Result<Vec<Disc>> {
    // A handful of planets has room to spread out and show its titles.
    let room = 1.0 + 6.0 / radii.len() as f64;
    let length = |link: &Link| radii[link.source] + radii[link.target] + room * (26.0 - 18.0 * f64::from(link.weight));
    let simulation = cooling(PLANET_STEPS)
        .build(radii.iter().map(|_| Node::default()))
        .add_force("links", springs(links, length))
        .add_force("repulsion", ManyBody::new().strength(-60.0 * room))
        .add_force("touch", collisions(&radii, 3.0 * PLANET_GAP))
        .add_force("pull x", PositionX::new().strength(0.2))
        .add_force("pull y", PositionY::new().strength(0.2));
    let mut discs = run(simulation, PLANET_STEPS, &radii, call)?;
    separate(&mut discs, PLANET_GAP);

    let middle = |along: fn(&Disc) -> f64| {
        let low = discs.iter().map(|disc| along(disc) - disc.radius).fold(f64::INFINITY, f64::min);
        let high = discs.iter().map(|disc| along(disc) + disc.radius).fold(f64::NEG_INFINITY, f64::max);
        (low + high) / 2.0
    };
    let (x, y) = (middle(|disc| disc.x), middle(|disc| disc.y));
    Ok(discs.into_iter().map(|disc| Disc { x: disc.x - x, y: disc.y - y, ..disc }).collect())
}

/// The point of the `turn`th body on a sunflower spiral, `distance` above or below the sun at most.
fn on_spiral(turn: usize, distance: f64) -> (f64, f64) {
    let (sin, cos) = (turn as f64 * GOLDEN_ANGLE - 0.3).sin_cos();
    (distance * cos * ASPECT, distance * sin)
}

/// The sun's clearing, then the clusters: linked ones side by side, and the rest further out.
fn arrange_system(clearing: f64, reaches: &[f64], links: &[Link], call: &Call) -> Result<Vec<Disc>> {
    let radii: Vec<f64> = [clearing].iter().chain(reaches).copied().collect();
    let mut filled = clearing.powi(2);
    let clusters = reaches.iter().enumerate().map(|(turn, reach)| {
        filled += (reach + CLUSTER_GAP).powi(2);
        let (x, y) = on_spiral(turn, filled.sqrt());
        Node::default().position(x, y)
    });
    let nodes: Vec<Node> = [Node::default().fixed_position(0.0, 0.0)].into_iter().chain(clusters).collect();

    let links: Vec<Link> =
        links.iter().map(|link| Link { source: link.source + 1, target: link.target + 1, ..*link }).collect();
    let strengths: Vec<f64> = links.iter().map(|link| (f64::from(link.weight) / 12.0).min(0.6)).collect();
    let springs = springs(&links, |link| radii[link.source] + radii[link.target] + CLUSTER_GAP);
    // Clusters pass through each other at first, so that each can reach its kin.
    let drift = cooling(CLUSTER_STEPS)
        .build(nodes)
        .add_force("links", springs.strength(move |_: &_, link| strengths[link]))
        .add_force("repulsion", ManyBody::new().strength(-filled / radii.len() as f64 / 12.0))
        .add_force("pull x", PositionX::new().strength(0.08 / ASPECT.powi(2)))
        .add_force("pull y", PositionY::new().strength(0.08));
    let drifted = run(drift, CLUSTER_STEPS / 4, &radii, call)?;

    let nodes = drifted.iter().enumerate().map(|(body, disc)| match body {
        0 => Node::default().fixed_position(0.0, 0.0),
        _ => Node::default().position(disc.x, disc.y),
    });
    let pack = cooling(CLUSTER_STEPS)
        .build(nodes)
        .add_force("touch", collisions(&radii, CLUSTER_GAP + 2.0).iterations(2))
        .add_force("pull x", PositionX::new().strength(0.06 / ASPECT.powi(3)))
        .add_force("pull y", PositionY::new().strength(0.06));
    run(pack, CLUSTER_STEPS, &radii, call)
}

/// Places for the planets that have no link, on orbits outside `bodies`.
fn belt(bodies: &[Disc], radii: impl Iterator<Item = f64>) -> Vec<Disc> {
    let edge = bodies.iter().map(|body| (body.x / ASPECT).hypot(body.y) + body.radius / 2.0).fold(0.0, f64::max);
    let mut filled = edge.powi(2);
    let place = |(turn, radius): (usize, f64)| {
        filled += (radius + CLUSTER_GAP).powi(2);
        let (x, y) = on_spiral(bodies.len() + turn, filled.sqrt());
        Disc { x, y, radius }
    };
    radii.enumerate().map(place).collect()
}

/// Moves each disc that is within `gap` of an earlier one to the nearest free place. Forces alone only come close.
fn separate(discs: &mut [Disc], gap: f64) {
    const CELL: f64 = 64.0;
    let cells = |disc: Disc| {
        let span =
            |at: f64| ((at - disc.radius - gap) / CELL).floor() as i32..=((at + disc.radius) / CELL).floor() as i32;
        let rows = span(disc.y);
        span(disc.x).flat_map(move |column| rows.clone().map(move |row| (column, row)))
    };
    let mut placed: FxHashMap<(i32, i32), Vec<Disc>> = FxHashMap::default();
    for disc in discs {
        let is_free = |spot: &Disc| {
            let mut near = cells(*spot).filter_map(|cell| placed.get(&cell)).flatten();
            near.all(|other| (spot.x - other.x).hypot(spot.y - other.y) >= spot.radius + other.radius + gap)
        };
        let spots = (0..).map(|turn| {
            let (x, y) = on_spiral(turn, (turn as f64).sqrt() * (disc.radius + gap) / 8.0);
            Disc { x: disc.x + x, y: disc.y + y, ..*disc }
        });
        *disc = { spots }.find(is_free).expect("the spiral has no end");
        cells(*disc).for_each(|cell| placed.entry(cell).or_default().push(*disc));
    }
}
