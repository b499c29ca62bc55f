//! Chooses the next token from the network's scores.

pub struct Sampler {
    /// At 0 the best token always wins. Higher values give the others a better chance.
    pub temperature: f32,
    /// Only this many of the best tokens take part.
    pub top_k: usize,
    /// Only the best tokens whose chances add up to this take part.
    pub top_p: f32,
    pub random: fastrand::Rng,
}

impl Sampler {
    pub fn choose(&mut self, scores: &[f32]) -> u32 {
        let count = if self.temperature == 0.0 { 1 } else { self.top_k };
        let candidates = best(scores, count);
        let (favourite, highest) = candidates[0];
        if candidates.len() == 1 {
            return favourite;
        }

        // Without the subtraction, a high score or a low temperature would overflow.
        let weight = |score: f32| f64::from((score - highest) / self.temperature).exp();
        let all: f64 = candidates.iter().map(|(_, score)| weight(*score)).sum();

        // Lay the weights end to end, and see where a random point falls.
        let mut ends = Vec::new();
        let mut total = 0.0;
        for (_, score) in &candidates {
            total += weight(*score);
            ends.push(total);
            if total >= all * f64::from(self.top_p) {
                break;
            }
        }
        let point = self.random.f64() * total;
        let index = ends.iter().position(|end| point < *end);
        index.map_or(favourite, |index| candidates[index].0)
    }
}

/// The `count` best tokens with their scores, best first.
pub fn best(scores: &[f32], count: usize) -> Vec<(u32, f32)> {
    let mut tokens: Vec<(u32, f32)> = (0..).zip(scores.iter().copied()).collect();
    let better_first = |a: &(u32, f32), b: &(u32, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if count < tokens.len() {
        tokens.select_nth_unstable_by(count, better_first);
        tokens.truncate(count);
    }
    tokens.sort_unstable_by(better_first);
    tokens
}
