/** The code behind {@code ./demo}: a site to crawl, a database and the output. An application needs none of it. */
@NullMarked
package dev.cordon.examples.demo;

import org.jspecify.annotations.NullMarked;
