// The coefficients of the polynomials that approximate the maths functions for double, from the constant term up.
// Each comment shows how the polynomial or rational function R is used, and the largest error of the fit.
// tools/fit_polynomials.py writes this file, so do not edit it.
#pragma once

// exp x = 1 + x R(x), with an error of 2^-57.8
static constant real exp_series[] = {0x1p+0,
                                     0x1.000000000000bp-1,
                                     0x1.5555555555513p-3,
                                     0x1.555555555023ap-5,
                                     0x1.1111111121b8cp-7,
                                     0x1.6c16c1854f816p-10,
                                     0x1.a01a014a080d3p-13,
                                     0x1.a019974d45adbp-16,
                                     0x1.71dedfc29cc66p-19,
                                     0x1.28afc3e71ea29p-22,
                                     0x1.adec7171330bap-26};

// exp2 x = 1 + x R(x), with an error of 2^-57.3
static constant real exp2_series[] = {0x1.62e42fefa39efp-1,  0x1.ebfbdff82c5a5p-3,  0x1.c6b08d704a127p-5,
                                      0x1.3b2ab6fb9ff4fp-7,  0x1.5d87fe789fee1p-10, 0x1.4309130f34d43p-13,
                                      0x1.ffcbfc5f39eafp-17, 0x1.62bfc6b24a44p-20,  0x1.b5253297f7caap-24,
                                      0x1.e61cedf8ecec2p-28, 0x1.e95b22c2ad7f2p-32};

// exp10 x = 1 + x R(x), with an error of 2^-57.2
static constant real exp10_series[] = {0x1.26bb1bbb55516p+1,  0x1.53524c73cea78p+1, 0x1.0470591de2b47p+1,
                                       0x1.2bd7609fd4d41p+0,  0x1.1429ffd21fcd6p-1, 0x1.a7ed70a2701cdp-3,
                                       0x1.16e4deeb2ce64p-4,  0x1.41165d70e1901p-6, 0x1.4899dfd9eb75dp-8,
                                       0x1.2f7586c844684p-10, 0x1.f76d6d71882afp-13};

// e^x - 1 = x + x^2 R(x), with an error of 2^-55.5
static constant real expm1_series[] = {
    0x1.0000000000005p-1, 0x1.555555555553dp-3,  0x1.55555555520cp-5,   0x1.1111111118057p-7,  0x1.6c16c17f4d44p-10,
    0x1.a01a017aac96p-13, 0x1.a019a630a335ep-16, 0x1.71de7a9b12065p-19, 0x1.28a3102bc3913p-22, 0x1.ae8261169bec3p-26};

// sinh x = x + x^3 R(x^2), with an error of 2^-61.7
static constant real sinh_series[] = {0x1.5555555555559p-3, 0x1.111111110f635p-7, 0x1.a01a01b018ca9p-13,
                                      0x1.71ddf7c8f3343p-19, 0x1.af5fbf5415e7ep-26};

// cosh x = 1 + x^2 R(x^2), with an error of 2^-58.0
static constant real cosh_series[] = {0x1.000000000000cp-1, 0x1.555555554fdd2p-5, 0x1.6c16c1861a7cp-10,
                                      0x1.a0199574cacd1p-16, 0x1.28b144c130743p-22};

// 2 atanh(x / 2) = x + x^3 R(x^2), with an error of 2^-59.5
static constant real atanh_series[] = {0x1.5555555555592p-4,  0x1.999999997ff86p-7,  0x1.24924941d898fp-9,
                                       0x1.c71c521c8b48fp-12, 0x1.74663b1d2155cp-14, 0x1.39a2195c668c9p-16,
                                       0x1.2f01c752d0149p-18};

// sin x = x + x^3 R(x^2), with an error of 2^-57.9
static constant real sin_series[] = {-0x1.5555555555548p-3, 0x1.111111110f76p-7,    -0x1.a01a019bf2bebp-13,
                                     0x1.71de355faf17ep-19, -0x1.ae5e5509acc65p-26, 0x1.5d8e64ee720fdp-33};

// cos x = 1 + x^2 R(x^2), with an error of 2^-63.8
static constant real cos_series[] = {-0x1p-1,
                                     0x1.555555555554ap-5,
                                     -0x1.6c16c16c14e4ap-10,
                                     0x1.a01a019c689ebp-16,
                                     -0x1.27e4f7d901a8bp-22,
                                     0x1.1ee9cccb3dae5p-29,
                                     -0x1.8f9f6cd30d006p-37};

// asin x = x + x^3 R(x^2), with an error of 2^-55.9
static constant real asin_series[] = {0x1.555555555539p-3,  0x1.333333336e7f2p-4,  0x1.6db6db427b9ebp-5,
                                      0x1.f1c72c388d745p-6, 0x1.6e89f44a5aae5p-6,  0x1.1c6be10d2782ap-6,
                                      0x1.c6fdcd5fa85d6p-7, 0x1.8ec2b0bca650ep-7,  0x1.abd1e4a297cc5p-8,
                                      0x1.3ff2f4a28e835p-6, -0x1.09d084935be04p-6, 0x1.056c8865a858p-5};

// atan x = x + x^3 R(x^2), with an error of 2^-55.0
static constant real atan_series[] = {
    -0x1.555555555544cp-2, 0x1.999999998411p-3,    -0x1.2492491fa2042p-3, 0x1.c71c709e13dc2p-4,  -0x1.745d02307f284p-4,
    0x1.3b12b2e23e096p-4,  -0x1.11089ccbc4e0fp-4,  0x1.e17814b72438p-5,   -0x1.ad32afca2f3b9p-5, 0x1.7ee3d51d051p-5,
    -0x1.4f44d31029d16p-5, 0x1.17154c0d8169bp-5,   -0x1.a7251d39d2701p-6, 0x1.162a9ed2bae85p-6,  -0x1.2cf4e5a9e0cebp-7,
    0x1.f9671c486db7dp-9,  -0x1.3125ea6a6f075p-10, 0x1.d3b301081b3c9p-13, -0x1.53dee2aecdfd8p-16};

// erf x = x R(x^2), with an error of 2^-54.8
static constant real erf_numerator[] = {
    0x1.20dd750429b6dp+0,  0x1.c2d601a46a26bp-3,  0x1.0ece300ba69c2p-4,  0x1.c360326e72d3p-8,   0x1.c0818febe07d6p-11,
    0x1.dd78149bb1324p-15, 0x1.05a76d181501dp-18, 0x1.6bc08dfc11ac5p-23, 0x1.d0502a268e2e9p-28, 0x1.79f2a720c4704p-33,
    0x1.d572e0d5a996bp-39, 0x1.913ff87b0407dp-46, 0x1.2204c2766c74ep-56};
static constant real erf_denominator[] = {0x1p+0,
                                          0x1.0e8d6aaba3aa1p-1,
                                          0x1.13ef1f664f632p-3,
                                          0x1.68283558c72ddp-6,
                                          0x1.5013ac8f7014ap-9,
                                          0x1.d9ff65230ade9p-13,
                                          0x1.03eb51d213c24p-16,
                                          0x1.c017067e4e1ddp-21,
                                          0x1.2dd32b50ace5fp-25,
                                          0x1.34f34adbb5696p-30,
                                          0x1.c043df3090576p-36,
                                          0x1.75b57aaafbfebp-42,
                                          0x1.fe6f31ae543e8p-51};

// erfc x = exp(-x^2) / (1 + x R(x)), with an error of 2^-53.3
static constant real erfc_numerator[] = {
    0x1.20dd750429b42p+0, 0x1.5f5d209ce8926p+1, 0x1.9acd826179ac8p+1, 0x1.2bf3e60431e0fp+1, 0x1.2c3feea3a73fap+0,
    0x1.ab121b2c3a9edp-2, 0x1.b09affd82fb57p-4, 0x1.2e87aec23f91fp-6, 0x1.0b8c5a98b4b4p-9,  0x1.cfaac6ad5ff55p-14};
static constant real erfc_denominator[] = {0x1p+0,
                                           0x1.18647e7465c48p+1,
                                           0x1.2fdbda0a0fd7ap+1,
                                           0x1.a266f680f5015p+0,
                                           0x1.8f69e8ecd83e8p-1,
                                           0x1.1101b05ff3c4fp-2,
                                           0x1.0b30d5ef9be94p-4,
                                           0x1.6a49bdb909f88p-7,
                                           0x1.371ec848a914cp-10,
                                           0x1.05989cf08fd3cp-14};

// x^(-1/3) = R(x), with an error of 2^-9.6
static constant real inverse_cbrt_series[] = {0x1.0ff2356388ec7p+1,  -0x1.8677945ee87c1p+1, 0x1.e4c7347739db3p+1,
                                              -0x1.683e451c665f1p+1, 0x1.3281d7c98fffdp+0,  -0x1.1301222cd2ab2p-2,
                                              0x1.92a96be83abbp-6};

// 1 / gamma(1 + x) = 1 + x R(x), with an error of 2^-58.0
static constant real inverse_gamma_series[] = {0x1.2788cfc6fb619p-1,  -0x1.4fcf4026afa26p-1,  -0x1.5815e8fa271b6p-5,
                                               0x1.5512320b4336cp-3,  -0x1.59af103c2ebcp-5,   -0x1.3b4af282ddd17p-7,
                                               0x1.d919c52421e5cp-8,  -0x1.317113a4bc9fbp-10, -0x1.c364f8e1a5da1p-13,
                                               0x1.0c8ab326e2a5p-13,  -0x1.51cfa5d55cbdep-16, -0x1.5038d040a82fbp-20,
                                               0x1.30636229bb68fp-20, -0x1.aecc955a5e54fp-23, 0x1.3337de1693a0ep-28};

// ln gamma(1 / x) = (1 / x - 1 / 2) ln(1 / x) - 1 / x + ln(2 pi) / 2 + x R(x^2), with an error of 2^-58.6
static constant real stirling_series[] = {0x1.555555555553fp-4, -0x1.6c16c16a1e37ap-9, 0x1.a019e8ab9fd2fp-11,
                                          -0x1.37f32ed4bd174p-11, 0x1.a6e22bbd2b45bp-11};
