// Tests WeftCL under Java: LWJGL reads the device's capabilities and runs a kernel, and the JVM's own signal handling
// still works afterwards.
import static org.lwjgl.opencl.CL10.*;

import java.nio.IntBuffer;
import java.util.List;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.opencl.*;

public class LwjglTest {
    static final int COUNT = 10007;

    static void check(boolean condition, String claim) {
        if (!condition) throw new AssertionError("not true: " + claim);
    }

    static void checkCapabilities(CLDevice device) {
        CLDeviceCapabilities capabilities = CLCapabilities.getDeviceCapabilities(device);
        check(capabilities.majorVersion == 3 && capabilities.minorVersion == 1, "the version is 3.1");
        check(capabilities.OpenCL11 && capabilities.OpenCL12, "OpenCL 1.1 and 1.2 are there");
        check(capabilities.CL_KHR_fp64 && capabilities.CL_KHR_int64_base_atomics && capabilities.CL_KHR_3d_image_writes,
              "the extensions are found");
        check(!capabilities.CL_KHR_gl_sharing, "there is no sharing with OpenGL");
    }

    static void checkKernel(CLPlatform platform, List<CLDevice> devices) throws Exception {
        CLContext context = CLContext.create(platform, devices, null);
        CLCommandQueue queue = clCreateCommandQueue(context, devices.get(0), 0, null);
        CLProgram program = clCreateProgramWithSource(
            context, "kernel void squares(global int *out, int n) { int i = get_global_id(0); out[i] = i * i + n; }", null);
        Util.checkCLError(clBuildProgram(program, devices.get(0), "", null));
        CLMem buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY, COUNT * 4, null);
        CLKernel kernel = clCreateKernel(program, "squares", null).setArg(0, buffer).setArg(1, 7);

        PointerBuffer size = BufferUtils.createPointerBuffer(1).put(0, COUNT);
        IntBuffer results = BufferUtils.createIntBuffer(COUNT);
        Util.checkCLError(clEnqueueNDRangeKernel(queue, kernel, 1, null, size, null, null, null));
        Util.checkCLError(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, results, null, null));
        for (int i = 0; i < COUNT; i++) check(results.get(i) == i * i + 7, "result " + i + " is right");

        Util.checkCLError(clReleaseKernel(kernel) | clReleaseMemObject(buffer) | clReleaseProgram(program)
                          | clReleaseCommandQueue(queue) | clReleaseContext(context));
    }

    // The JVM finds a null reference by taking SIGSEGV.
    static void checkNullPointerException(int[] nothing) {
        try {
            check(nothing.length < 0, "a null array has no length");
        } catch (NullPointerException expected) {
            System.out.println("passed");
        }
    }

    public static void main(String[] arguments) throws Exception {
        CL.create();
        CLPlatform platform = CLPlatform.getPlatforms().get(0);
        check(platform.getInfoString(CL_PLATFORM_NAME).equals("WeftCL"), "the platform is WeftCL");
        List<CLDevice> devices = platform.getDevices(CL_DEVICE_TYPE_CPU);
        checkCapabilities(devices.get(0));
        checkKernel(platform, devices);
        checkNullPointerException(null);
    }
}
