//! Pivot MDS: the directions in which the distances from the pivots vary most.

use rand::RngExt;

use super::pivots::Pivots;
use crate::common::random;

/// The axes are found from at most so many vertices.
const MOST_ROWS: usize = 2000;
/// Of power iteration. Axes that are still mixed after so many are about as good as each other.
const ROUNDS: usize = 60;
/// Keeps an axis along which nothing varies from dividing by zero.
const TINY: f64 = 1e-9;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_multiple(sum: &mut [f64], factor: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += factor * value);
}

/// Each vertex's place on the three main axes, in no particular unit.
pub fn coordinates(pivots: &Pivots) -> Vec<[f32; 3]> {
    let (count, size) = (pivots.vertices.len(), pivots.rows().len());
    let squares = |row: &[u16]| Vec::from_iter(row.iter().map(|&d| f64::from(d) * f64::from(d)));
    let mut means = vec![0.0; count];
    pivots.rows().for_each(|row| add_multiple(&mut means, 1.0 / size as f64, &squares(row)));
    // Centring by column and by row turns squared distances into inner products.
    let centred = |row| {
        let mut row = squares(row);
        add_multiple(&mut row, -1.0, &means);
        let mean = row.iter().sum::<f64>() / count as f64;
        row.iter_mut().for_each(|value| *value -= mean);
        row
    };
    let mut products = vec![vec![0.0; count]; count];
    for row in pivots.rows().step_by(size.div_ceil(MOST_ROWS)).map(centred) {
        products.iter_mut().zip(&row).for_each(|(sum, &factor)| add_multiple(sum, factor, &row));
    }
    let axes = eigenvectors(&products);
    // An eigenvalue is the fourth power of the extent, and a projection already has its square.
    let project = |row: Vec<f64>| {
        axes.each_ref().map(|(axis, value)| (dot(&row, axis) / value.sqrt().sqrt()) as f32)
    };
    pivots.rows().map(centred).map(project).collect()
}

/// The leading eigenvectors of a symmetric matrix, each with its eigenvalue.
fn eigenvectors(matrix: &[Vec<f64>]) -> [(Vec<f64>, f64); 3] {
    let mut found: [(Vec<f64>, f64); 3] = Default::default();
    for index in 0..found.len() {
        let mut random = random::stream(0, [index, 0]);
        let mut vector: Vec<_> = matrix.iter().map(|_| random.random::<f64>() - 0.5).collect();
        let mut value = TINY;
        for _ in 0..ROUNDS {
            vector = matrix.iter().map(|row| dot(row, &vector)).collect();
            for (earlier, _) in &found[..index] {
                let overlap = dot(earlier, &vector);
                add_multiple(&mut vector, -overlap, earlier);
            }
            value = dot(&vector, &vector).sqrt().max(TINY);
            vector.iter_mut().for_each(|part| *part /= value);
        }
        found[index] = (vector, value);
    }
    found
}
