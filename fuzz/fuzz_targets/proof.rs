//! `check-proof`, with the checksum made right: a proof that holds must list what it counts.
#![no_main]

/// A few bytes can claim a long replay, so the count of positions is kept below 256.
const HIGH_BYTES_OF_POSITIONS: std::ops::Range<usize> = 28..35;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut file = input[..input.len().saturating_sub(8)].to_vec();
    let _ = check_proof::check(&file, None);
    if let Some(bytes) = file.get_mut(HIGH_BYTES_OF_POSITIONS) {
        bytes.fill(0);
    }
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    file.extend(file.iter().fold(0xCBF2_9CE4_8422_2325, step).to_le_bytes());
    let mut list = Vec::new();
    if let Ok(verdict) = check_proof::check(&file, Some(&mut list)) {
        let lines = list.iter().filter(|&&byte| byte == b'\n').count();
        assert_eq!(lines as u64, verdict.figures.positions);
    }
});
