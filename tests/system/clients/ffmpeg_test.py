"""Tests that FFmpeg's OpenCL filters agree with its CPU filters, except at the edges, which they treat differently."""

import subprocess
import tempfile
import unittest

import numpy as np

WIDTH, HEIGHT, MARGIN = 160, 120, 12
PICTURE = f"testsrc2=size={WIDTH}x{HEIGHT}:rate=5:duration=1,gblur=sigma=1"
SECOND = f"rgbtestsrc=size={WIDTH}x{HEIGHT}:rate=5:duration=1"
EDGES = "0 -1 0 -1 5 -1 0 -1 0"


def run_graph(graph, pixel_format, width=WIDTH, height=HEIGHT):
    done = subprocess.run(["ffmpeg", "-v", "verbose", "-init_hw_device", "opencl=device:0.0", "-filter_hw_device",
                           "device", "-filter_complex", graph, "-frames:v", "4", "-pix_fmt", pixel_format,
                           "-f", "rawvideo", "-"], capture_output=True)
    assert done.returncode == 0 and b"0.0: WeftCL /" in done.stderr, done.stderr.decode()
    frames = np.frombuffer(done.stdout, np.uint8).reshape(4, height, width, -1).astype(int)
    return frames[:, MARGIN:-MARGIN, MARGIN:-MARGIN]


class FFmpegTest(unittest.TestCase):
    def compare(self, opencl, cpu, tolerance=1, inputs=(PICTURE,), inner="yuv444p", shown="gray", **size):
        plane = ",extractplanes=y" if shown == "gray" else ""  # A conversion would stretch the differences.

        def graph(before, operation, after):
            sources = "".join(f"{source},format={inner}{before}[in{i}];" for i, source in enumerate(inputs))
            names = "".join(f"[in{i}]" for i in range(len(inputs)))
            return f"{sources}{names}{operation}{after},format={inner}{plane}"

        got = run_graph(graph(",hwupload", opencl, ",hwdownload"), shown, **size)
        wanted = run_graph(graph("", cpu, ""), shown, **size)
        self.assertGreater(wanted.std(), 5)
        self.assertLessEqual(np.abs(got - wanted).max(), tolerance)

    def test_avgblur(self):
        self.compare("avgblur_opencl=3", "avgblur=3")

    def test_boxblur(self):
        self.compare("boxblur_opencl=2:2", "boxblur=2:2", 2)

    def test_convolution(self):
        self.compare(f"convolution_opencl={EDGES}", f"convolution={EDGES}")

    def test_dilation(self):
        self.compare("dilation_opencl", "dilation", 0)

    def test_erosion(self):
        self.compare("erosion_opencl", "erosion", 0)

    def test_prewitt(self):
        self.compare("prewitt_opencl", "prewitt")

    def test_sobel(self):
        self.compare("sobel_opencl", "sobel")

    def test_unsharp(self):
        weights = np.exp(-16 * (np.arange(-2, 3) / 5) ** 2)  # The CPU filter blurs with other weights.
        matrix = -np.outer(weights, weights) / weights.sum() ** 2
        matrix[2, 2] += 2
        numbers = " ".join(str(round(4096 * weight)) for weight in matrix.flat)
        self.compare("unsharp_opencl", f"convolution={numbers}:0rdiv=1/4096")

    def test_nlmeans_removes_noise(self):
        clean, noisy = f"{SECOND},format=yuv444p", f"{SECOND},format=yuv444p,noise=alls=10"
        cleaned = f"{noisy},hwupload,nlmeans_opencl=s=8:p=3:r=5,hwdownload,format=yuv444p"
        before, after = (np.abs(run_graph(graph, "gray") - run_graph(clean, "gray")) for graph in (noisy, cleaned))
        self.assertLess(after.mean(), before.mean() / 2)

    def test_transpose(self):
        self.compare("transpose_opencl=clock", "transpose=clock", 0, width=HEIGHT, height=WIDTH)

    def test_pad(self):
        self.compare("pad_opencl=200:150:20:10", "pad=200:150:20:10", 0, width=200, height=150)

    def test_overlay(self):
        self.compare("overlay_opencl=50:30", "overlay=50:30:format=yuv444", 0, (PICTURE, SECOND))

    def test_xfade(self):
        self.compare("xfade_opencl=fade:duration=0.8", "xfade=fade:duration=0.8", 2, (PICTURE, SECOND))

    def test_colorkey(self):
        scale = 3 ** -0.5  # The CPU filter divides its distances by that of white from black.
        self.compare("colorkey_opencl=red:0.3:0.2", f"colorkey=red:{0.3 * scale}:{0.2 * scale}",
                     inner="rgba", shown="rgba")

    def test_remap(self):
        maps = [f"color=size={WIDTH}x{HEIGHT}:rate=5:duration=1,format=gray16,geq={place}" for place in ("W-1-X", "Y")]
        graph = (f"{PICTURE},format=yuv444p,hwupload[a];{maps[0]},hwupload[x];{maps[1]},hwupload[y];"
                 "[a][x][y]remap_opencl=interp=near,hwdownload,format=yuv444p")
        np.testing.assert_array_equal(run_graph(graph, "gray"), run_graph(f"{PICTURE},format=yuv444p,hflip", "gray"))

    def test_deshake_steadies(self):
        shaken = ("nullsrc=size=42x30,geq=lum='255*random(1)':cb=128:cr=128,scale=336:240:flags=neighbor,gblur=1,"
                  "format=rgba,trim=end_frame=1,loop=30:1,crop=320:240:x='4*mod(n,2)'")
        steadied = f"{shaken},hwupload,deshake_opencl=adaptive_crop=0,hwdownload,format=rgba"
        before, after = (np.abs(np.diff(run_graph(graph, "gray", 320, 240), axis=0)) for graph in (shaken, steadied))
        self.assertLess(after.mean(), before.mean() / 2)

    def test_program(self):
        with tempfile.NamedTemporaryFile("w", suffix=".cl") as source:
            source.write("""kernel void invert(write_only image2d_t to, uint index, read_only image2d_t from) {
                int2 at = (int2)(get_global_id(0), get_global_id(1));
                write_imagef(to, at, 1 - read_imagef(from, at));
            }""")
            source.flush()
            self.compare(f"program_opencl={source.name}:invert", "lut=c0=255-val")


if __name__ == "__main__":
    unittest.main(verbosity=2)
