//! Groups linked documents by the Louvain method (Blondel et al., 2008). Nodes are visited in order, so the same
//! links always give the same clusters.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::links::Link;

const MOST_SWEEPS: usize = 20;
/// Above 1, which gives clusters small enough for two words to name.
const RESOLUTION: f64 = 1.5;

/// The members of each cluster of two or more, largest first. A document with no link is in none.
pub(super) fn find(count: usize, links: &[Link]) -> Vec<Vec<usize>> {
    let mut clusters: Vec<Vec<usize>> = (0..count).map(|document| vec![document]).collect();
    let mut links = links.to_vec();
    loop {
        let joined = join_neighbours(clusters.len(), &links);
        if joined.iter().enumerate().all(|(node, &community)| node == community) {
            break;
        }
        let mut larger = vec![Vec::new(); joined.iter().max().map_or(0, |last| last + 1)];
        clusters.into_iter().zip(&joined).for_each(|(members, &community)| larger[community].extend(members));
        clusters = larger;
        links = between(&links, |node| joined[node]);
    }
    clusters.retain(|members| members.len() > 1);
    clusters.sort_by_key(|members| Reverse(members.len()));
    clusters
}

/// The links between groups: those between their members, summed. A group's inner links become a loop.
pub(super) fn between(links: &[Link], group_of: impl Fn(usize) -> usize) -> Vec<Link> {
    let mut sums: BTreeMap<(usize, usize), f32> = BTreeMap::new();
    for link in links {
        let (source, target) = (group_of(link.source), group_of(link.target));
        *sums.entry((source.min(target), source.max(target))).or_default() += link.weight;
    }
    sums.into_iter().map(|((source, target), weight)| Link { source, target, weight }).collect()
}

/// Moves nodes to the neighbouring community that gains most modularity, until none moves.
/// Gives each node's community, numbered in order of appearance.
fn join_neighbours(count: usize, links: &[Link]) -> Vec<usize> {
    let mut neighbours = vec![Vec::new(); count];
    let mut degrees = vec![0.0; count];
    for link in links {
        for (node, other) in [(link.source, link.target), (link.target, link.source)] {
            degrees[node] += f64::from(link.weight);
            if node != other {
                neighbours[node].push((other, f64::from(link.weight)));
            }
        }
    }
    let total: f64 = degrees.iter().sum();
    let mut communities: Vec<usize> = (0..count).collect();
    let mut community_degrees = degrees.clone();
    let mut pulls = vec![0.0; count];

    for _ in 0..MOST_SWEEPS {
        let mut moved = false;
        for (node, neighbours) in neighbours.iter().enumerate() {
            let home = communities[node];
            community_degrees[home] -= degrees[node];
            neighbours.iter().for_each(|&(other, weight)| pulls[communities[other]] += weight);
            let gain =
                |community: usize| pulls[community] - RESOLUTION * community_degrees[community] * degrees[node] / total;
            let choices = neighbours.iter().map(|&(other, _)| communities[other]);
            let best = choices.fold(home, |best, choice| if gain(choice) > gain(best) + 1e-9 { choice } else { best });
            neighbours.iter().for_each(|&(other, _)| pulls[communities[other]] = 0.0);
            community_degrees[best] += degrees[node];
            communities[node] = best;
            moved |= best != home;
        }
        if !moved {
            break;
        }
    }

    let mut numbers = BTreeMap::new();
    let renumber = |community| {
        let next = numbers.len();
        *numbers.entry(community).or_insert(next)
    };
    communities.into_iter().map(renumber).collect()
}
