fn gauss(a: &[Vec<f64>], b: &[f64]) -> Vec<f64> {
    let (mut a, mut b, n) = (a.to_vec(), b.to_vec(), b.len());
    for k in 0..n {
        let pivot = (k..n).find(|&i| a[i][k] != 0.0).unwrap();
        a.swap(k, pivot);
        b.swap(k, pivot);
        for i in (0..n).filter(|&i| i != k) {
            let factor = a[i][k] / a[k][k];
            for j in k..n {
                a[i][j] -= factor * a[k][j];
            }
            b[i] -= factor * b[k];
        }
    }
    (0..n).map(|k| b[k] / a[k][k]).collect()
}
