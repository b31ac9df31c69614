// Tests that Boost.Compute's algorithms on WeftCL agree with the standard library's.
#include <boost/compute/algorithm.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/random/mersenne_twister_engine.hpp>

#include <algorithm>
#include <iostream>
#include <numeric>
#include <random>

namespace compute = boost::compute;
using compute::lambda::_1;
using Numbers = std::vector<unsigned>;

namespace {

int failures = 0;

void expect(const char *name, bool holds) {
    std::cout << name << (holds ? ": ok\n" : ": FAILED\n");
    failures += !holds;
}

Numbers download(const compute::vector<unsigned> &numbers, size_t count) {
    Numbers copy(count);
    compute::copy_n(numbers.begin(), count, copy.begin());
    return copy;
}

void check_algorithms() {
    constexpr size_t count = 100003;
    constexpr unsigned seed = 7;
    expect("platform", compute::system::default_device().platform().name() == "WeftCL");

    Numbers host(count), wanted(count);
    std::generate(host.begin(), host.end(), std::mt19937(seed)); // NOLINT(*-msc*,*-random-generator-seed): repeatable
    compute::vector<unsigned> in(count), out(count);
    compute::mt19937(compute::system::default_queue(), seed)
        .generate(in.begin(), in.end(), compute::system::default_queue());
    expect("mt19937", download(in, count) == host);

    unsigned sum = 0;
    compute::reduce(in.begin(), in.end(), &sum);
    expect("reduce", sum == std::accumulate(host.begin(), host.end(), 0U));
    expect("max_element", *compute::max_element(in.begin(), in.end()) == *std::max_element(host.begin(), host.end()));
    expect("find", compute::find(in.begin(), in.end(), host[777]) - in.begin() == 777);

    compute::inclusive_scan(in.begin(), in.end(), out.begin());
    std::partial_sum(host.begin(), host.end(), wanted.begin());
    expect("inclusive_scan", download(out, count) == wanted);

    size_t kept = compute::copy_if(in.begin(), in.end(), out.begin(), _1 % 3 == 0) - out.begin();
    wanted.clear();
    std::copy_if(host.begin(), host.end(), std::back_inserter(wanted), [](unsigned x) { return x % 3 == 0; });
    expect("copy_if", download(out, kept) == wanted);

    compute::transform(in.begin(), in.end(), in.begin(), _1 % 5000);
    compute::sort(in.begin(), in.end());
    for (unsigned &x : host) x %= 5000;
    std::sort(host.begin(), host.end());
    expect("transform and sort", download(in, count) == host);

    kept = compute::unique(in.begin(), in.end()) - in.begin();
    host.erase(std::unique(host.begin(), host.end()), host.end());
    expect("unique", download(in, kept) == host);
}

} // namespace

int main() try {
    check_algorithms();
    return failures != 0;
} catch (const std::exception &error) {
    std::cout << error.what() << '\n';
    return 1;
}
