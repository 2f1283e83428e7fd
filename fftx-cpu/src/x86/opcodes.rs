//! The vector instructions in use, for each precision and instruction set.

use super::assembler::Codes;
use iced_x86::Code::*;

/// The four encodings of an instruction, from its name and the operands of its VEX and EVEX forms. Without them it is arithmetic.
macro_rules! codes {
    ($name:ident, $vex:ident, $evex:ident) => {
        pastey::paste! {[
            [[<VEX_ $name d_ $vex>], [<EVEX_ $name d_ $evex>]],
            [[<VEX_ $name s_ $vex>], [<EVEX_ $name s_ $evex>]],
        ]}
    };
    ($name:ident) => {
        pastey::paste! {[
            [[<VEX_ $name pd_ymm_ymm_ymmm256>], [<EVEX_ $name pd_zmm_k1z_zmm_zmmm512b64_er>]],
            [[<VEX_ $name ps_ymm_ymm_ymmm256>], [<EVEX_ $name ps_zmm_k1z_zmm_zmmm512b32_er>]],
        ]}
    };
}

pub const LOAD: Codes = codes!(Vmovup, ymm_ymmm256, zmm_k1z_zmmm512);
pub const STORE: Codes = codes!(Vmovup, ymmm256_ymm, zmmm512_k1z_zmm);
pub const STREAM: Codes = codes!(Vmovntp, m256_ymm, m512_zmm);
pub const BROADCAST: Codes = [
    [VEX_Vbroadcastsd_ymm_m64, EVEX_Vbroadcastsd_zmm_k1z_xmmm64],
    [VEX_Vbroadcastss_ymm_m32, EVEX_Vbroadcastss_zmm_k1z_xmmm32],
];
pub const MASKED_LOAD: Codes =
    [[VEX_Vmaskmovpd_ymm_ymm_m256, INVALID], [VEX_Vmaskmovps_ymm_ymm_m256, INVALID]];

pub const ADD: Codes = codes!(Vadd);
pub const SUBTRACT: Codes = codes!(Vsub);
pub const MULTIPLY: Codes = codes!(Vmul);
pub const DIVIDE: Codes = codes!(Vdiv);
pub const SQRT: Codes = [
    [VEX_Vsqrtpd_ymm_ymmm256, EVEX_Vsqrtpd_zmm_k1z_zmmm512b64_er],
    [VEX_Vsqrtps_ymm_ymmm256, EVEX_Vsqrtps_zmm_k1z_zmmm512b32_er],
];
/// Rounds to an integer, in the direction that an immediate gives.
pub const ROUND: Codes = [
    [VEX_Vroundpd_ymm_ymmm256_imm8, EVEX_Vrndscalepd_zmm_k1z_zmmm512b64_imm8_sae],
    [VEX_Vroundps_ymm_ymmm256_imm8, EVEX_Vrndscaleps_zmm_k1z_zmmm512b32_imm8_sae],
];
/// The immediate of `ROUND` for the nearest integer.
pub const TO_NEAREST: u8 = 0x08;
/// By whether the product is negated, whether the addend is, and the form.
pub const FUSED: [[[Codes; 3]; 2]; 2] = [
    [
        [codes!(Vfmadd132), codes!(Vfmadd213), codes!(Vfmadd231)],
        [codes!(Vfmsub132), codes!(Vfmsub213), codes!(Vfmsub231)],
    ],
    [
        [codes!(Vfnmadd132), codes!(Vfnmadd213), codes!(Vfnmadd231)],
        [codes!(Vfnmsub132), codes!(Vfnmsub213), codes!(Vfnmsub231)],
    ],
];

pub const SHIFT_LEFT: Codes = [
    [VEX_Vpsllvq_ymm_ymm_ymmm256, EVEX_Vpsllvq_zmm_k1z_zmm_zmmm512b64],
    [VEX_Vpsllvd_ymm_ymm_ymmm256, EVEX_Vpsllvd_zmm_k1z_zmm_zmmm512b32],
];
pub const SHIFT_RIGHT: Codes = [
    [VEX_Vpsrlvq_ymm_ymm_ymmm256, EVEX_Vpsrlvq_zmm_k1z_zmm_zmmm512b64],
    [VEX_Vpsrlvd_ymm_ymm_ymmm256, EVEX_Vpsrlvd_zmm_k1z_zmm_zmmm512b32],
];
pub const OR: Codes = [
    [VEX_Vpor_ymm_ymm_ymmm256, EVEX_Vporq_zmm_k1z_zmm_zmmm512b64],
    [VEX_Vpor_ymm_ymm_ymmm256, EVEX_Vpord_zmm_k1z_zmm_zmmm512b32],
];

/// Makes a mask, which is a vector on AVX2, by the relation that an immediate gives.
pub const COMPARE: Codes = [
    [VEX_Vcmppd_ymm_ymm_ymmm256_imm8, EVEX_Vcmppd_kr_k1_zmm_zmmm512b64_imm8_sae],
    [VEX_Vcmpps_ymm_ymm_ymmm256_imm8, EVEX_Vcmpps_kr_k1_zmm_zmmm512b32_imm8_sae],
];
/// The immediate of `COMPARE` for a > b, which is false for NaN.
pub const ABOVE: u8 = 0x1e;
/// Takes the second vector where a mask is set, and else the first.
pub const SELECT: Codes = [
    [VEX_Vblendvpd_ymm_ymm_ymmm256_ymm, EVEX_Vblendmpd_zmm_k1z_zmm_zmmm512b64],
    [VEX_Vblendvps_ymm_ymm_ymmm256_ymm, EVEX_Vblendmps_zmm_k1z_zmm_zmmm512b32],
];

/// Picks reals from two vectors within each granule, by an immediate.
pub const PICK_REALS: Codes = [
    [VEX_Vshufpd_ymm_ymm_ymmm256_imm8, EVEX_Vshufpd_zmm_k1z_zmm_zmmm512b64_imm8],
    [VEX_Vshufps_ymm_ymm_ymmm256_imm8, EVEX_Vshufps_zmm_k1z_zmm_zmmm512b32_imm8],
];
/// Picks granules from two vectors, by an immediate.
pub const PICK_GRANULES: Codes = [
    [VEX_Vperm2f128_ymm_ymm_ymmm256_imm8, EVEX_Vshuff64x2_zmm_k1z_zmm_zmmm512b64_imm8],
    [VEX_Vperm2f128_ymm_ymm_ymmm256_imm8, EVEX_Vshuff32x4_zmm_k1z_zmm_zmmm512b32_imm8],
];
/// Permutes one vector by a vector of indices, but for doubles on AVX2, which takes an immediate.
pub const PERMUTE: Codes = [
    [VEX_Vpermpd_ymm_ymmm256_imm8, EVEX_Vpermpd_zmm_k1z_zmm_zmmm512b64],
    [VEX_Vpermps_ymm_ymm_ymmm256, EVEX_Vpermps_zmm_k1z_zmm_zmmm512b32],
];
pub const PERMUTE_TWO: Codes =
    [[INVALID, EVEX_Vpermi2pd_zmm_k1z_zmm_zmmm512b64], [INVALID, EVEX_Vpermi2ps_zmm_k1z_zmm_zmmm512b32]];
pub const BLEND: Codes =
    [[VEX_Vblendpd_ymm_ymm_ymmm256_imm8, INVALID], [VEX_Vblendps_ymm_ymm_ymmm256_imm8, INVALID]];
