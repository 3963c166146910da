/** The main class of a child process, which runs one queue library, driven by lines on standard input. */
@NullMarked
package dev.cordon.benchmarks.agent;

import org.jspecify.annotations.NullMarked;
