/** A crawler of one site, with a task for each page. Start reading at {@link dev.cordon.examples.crawler.CrawlerMain}. */
@NullMarked
package dev.cordon.examples.crawler;

import org.jspecify.annotations.NullMarked;
