; Tests the pass link_builtins, which copies the built-in functions that a kernel calls from the library.
; RUN: weftcl-compiler passes retarget,link_builtins %s | FileCheck %s --implicit-check-not=_Z3cosf

; A call that allows approximation goes to the relaxed function, and only that call.
; CHECK: call float @_Z3sinf(
; CHECK: call afn float @_Z11relaxed_sinf(
; CHECK: call float @_Z6tgammaf.own(
define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  %exact = call spir_func float @_Z3sinf(float %x)
  %relaxed = call afn spir_func float @_Z3sinf(float %exact)
  %own = call spir_func float @_Z6tgammaf(float %relaxed)
  %pair = insertelement <2 x float> zeroinitializer, float %own, i64 0
  %both = call spir_func <2 x float> @_Z6tgammaDv2_f(<2 x float> %pair)
  store <2 x float> %both, ptr addrspace(1) %p
  ret void
}

define spir_func float @_Z6tgammaf(float %x) {
  ret float %x
}

; A large function's vector overload calls the library's scalar, even where the program has its own.
; CHECK: define internal {{.*}}float @_Z3sinf(
; CHECK: define internal {{.*}}<2 x float> @_Z6tgammaDv2_f(
; CHECK-COUNT-2: call {{.*}}float @_Z6tgammaf(
; CHECK: define internal {{.*}}float @_Z6tgammaf(
; CHECK: "weft-builtin"
declare spir_func float @_Z3sinf(float)
declare spir_func <2 x float> @_Z6tgammaDv2_f(<2 x float>)
