//! The SIMD levels that tests run at.

use fearless_simd::Level;

/// Lists every level that the processor has, with the best last.
pub(crate) fn simd_levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = lower_levels(best);
    levels.push(best);
    levels
}

#[cfg(target_arch = "x86_64")]
fn lower_levels(best: Level) -> Vec<Level> {
    use fearless_simd::Simd;

    let levels = [
        best.as_sse2().map(Simd::level),
        best.as_sse4_2().map(Simd::level),
        best.as_avx2().map(Simd::level),
    ];
    levels.into_iter().flatten().collect()
}

#[cfg(not(target_arch = "x86_64"))]
fn lower_levels(_: Level) -> Vec<Level> {
    vec![Level::baseline()]
}
