/** Internal: the dashboard's requests, responses and access checks, independent of the HTTP server. */
@NullMarked
package dev.cordon.console.web.http;

import org.jspecify.annotations.NullMarked;
