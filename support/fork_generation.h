// Tells whether the process has forked since some work began. The child of a fork has none of the driver's threads, so
// work that was under way will never end there. Such work records the generation in which it began.
#pragma once

// How many forks lie between the process that loaded the driver and this one.
extern unsigned fork_generation;
