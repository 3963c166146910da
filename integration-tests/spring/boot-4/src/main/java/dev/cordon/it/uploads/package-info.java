/** The application that {@code ./drills sandbox} runs: a web service that parses uploads in a sandbox. */
@NullMarked
package dev.cordon.it.uploads;

import org.jspecify.annotations.NullMarked;
