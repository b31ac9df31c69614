// The coefficients of the polynomials that approximate the maths functions for float, from the constant term up.
// Each comment shows how the polynomial or rational function R is used, and the largest error of the fit.
// tools/fit_polynomials.py writes this file, so do not edit it.
#pragma once

// exp x = 1 + x R(x), with an error of 2^-23.4
static constant real exp_series[] = {0x1.fffff6p-1f, 0x1.fffdcp-2f, 0x1.555a78p-3f, 0x1.573c6ep-5f, 0x1.0fa694p-7f};

// exp2 x = 1 + x R(x), with an error of 2^-23.3
static constant real exp2_series[] = {0x1.62e42ap-1f, 0x1.ebf9b8p-3f, 0x1.c6b6ap-5f, 0x1.3cec0ap-7f, 0x1.5bfc94p-10f};

// exp10 x = 1 + x R(x), with an error of 2^-28.1
static constant real exp10_series[] = {0x1.26bb1cp+1f, 0x1.535246p+1f, 0x1.046f98p+1f,
                                       0x1.2bddbcp+0f, 0x1.156d7p-1f,  0x1.a2ed4p-3f};

// e^x - 1 = x + x^2 R(x), with an error of 2^-26.1
static constant real expm1_series[] = {0x1.fffffep-2f, 0x1.5554bp-3f, 0x1.555718p-5f, 0x1.1227ep-7f, 0x1.6b725cp-10f};

// sinh x = x + x^3 R(x^2), with an error of 2^-26.2
static constant real sinh_series[] = {0x1.5554aep-3f, 0x1.1228eep-7f};

// cosh x = 1 + x^2 R(x^2), with an error of 2^-33.2
static constant real cosh_series[] = {0x1p-1f, 0x1.5554e4p-5f, 0x1.6d518p-10f};

// 2 atanh(x / 2) = x + x^3 R(x^2), with an error of 2^-30.2
static constant real atanh_series[] = {0x1.55557ap-4f, 0x1.995edep-7f, 0x1.31df56p-9f};

// sin x = x + x^3 R(x^2), with an error of 2^-27.6
static constant real sin_series[] = {-0x1.555542p-3f, 0x1.1106p-7f, -0x1.98da22p-13f};

// cos x = 1 + x^2 R(x^2), with an error of 2^-24.3
static constant real cos_series[] = {-0x1.ffffa4p-2f, 0x1.553baep-5f, -0x1.63d60ep-10f};

// asin x = x + x^3 R(x^2), with an error of 2^-27.6
static constant real asin_series[] = {0x1.5555c8p-3f, 0x1.330202p-4f, 0x1.747c16p-5f, 0x1.8c39c4p-6f, 0x1.596088p-5f};

// atan x = x + x^3 R(x^2), with an error of 2^-25.8
static constant real atan_series[] = {-0x1.5554dcp-2f, 0x1.9978eep-3f, -0x1.230abp-3f,  0x1.b4dfd8p-4f,
                                      -0x1.3553ep-4f,  0x1.61f71p-5f,  -0x1.0c2398p-6f, 0x1.7ec0f4p-9f};

// erf x = x R(x^2), with an error of 2^-24.2
static constant real erf_numerator[] = {0x1.20dd74p+0f, 0x1.87b71ap-3f,  0x1.b10bd4p-5f,
                                        0x1.f2728ap-9f, 0x1.2ba90cp-12f, 0x1.1255e6p-19f};
static constant real erf_denominator[] = {0x1p+0f,        0x1.01740ep-1f,  0x1.d4d902p-4f,
                                          0x1.ecee5ep-7f, 0x1.332848p-10f, 0x1.3f66e2p-15f};

// erfc x = exp(-x^2) / (1 + x R(x)), with an error of 2^-25.5
static constant real erfc_numerator[] = {0x1.20dd7cp+0f, 0x1.ab4bd8p+0f, 0x1.181858p+0f, 0x1.7d50a6p-2f,
                                         0x1.d9c3ecp-5f};
static constant real erfc_denominator[] = {0x1p+0f, 0x1.3cb132p+0f, 0x1.75d3f2p-1f, 0x1.d3f042p-3f, 0x1.0b4bf8p-5f};

// x^(-1/3) = R(x), with an error of 2^-9.6
static constant real inverse_cbrt_series[] = {0x1.0ff236p+1f, -0x1.867798p+1f, 0x1.e4c73cp+1f, -0x1.683e4cp+1f,
                                              0x1.3281dep+0f, -0x1.130128p-2f, 0x1.92a976p-6f};

// 1 / gamma(1 + x) = 1 + x R(x), with an error of 2^-28.0
static constant real inverse_gamma_series[] = {0x1.2788dp-1f,   -0x1.4fcf46p-1f, -0x1.581828p-5f, 0x1.551494p-3f,
                                               -0x1.5985acp-5f, -0x1.3c865ap-7f, 0x1.d16f08p-8f,  -0x1.11b60ep-10f};

// ln gamma(1 / x) = (1 / x - 1 / 2) ln(1 / x) - 1 / x + ln(2 pi) / 2 + x R(x^2), with an error of 2^-32.2
static constant real stirling_series[] = {0x1.555552p-4f, -0x1.6b2dc6p-9f};

// ln(1 + x) = x + x^2 R(x), with an error of 2^-25.0
static constant real log1p_series[] = {-0x1.fffffap-2f, 0x1.5556f4p-2f, -0x1.0004b2p-2f, 0x1.98d2b8p-3f,
                                       -0x1.5359b4p-3f, 0x1.31822ap-3f, -0x1.25187cp-3f, 0x1.660436p-4f};

// 2^x = 1 + x R(x), with an error of 2^-18.4
static constant real quick_exp2_series[] = {0x1.62d6cap-1f, 0x1.ee2414p-3f, 0x1.abfa66p-5f, 0x1.b7f1d8p-7f};

// log2(1 + x) = x R(x), with an error of 2^-19.8
static constant real quick_log2_series[] = {0x1.71548ep+0f, -0x1.71569p-1f,  0x1.ec2958p-2f, -0x1.6fff88p-2f,
                                            0x1.2ecd7ap-2f, -0x1.13c4e8p-2f, 0x1.5f667ap-3f};

// sin(pi x) = x R(x^2), with an error of 2^-20.0
static constant real quick_sinpi_series[] = {0x1.921f9cp+1f, -0x1.4ab62p+2f, 0x1.45946ap+1f, -0x1.1de25ep-1f};

// cos(pi x) = 1 + x^2 R(x^2), with an error of 2^-24.1
static constant real quick_cospi_series[] = {-0x1.3bd3bp+2f, 0x1.03bd9ep+2f, -0x1.5502dp+0f, 0x1.c2a4fap-3f};
