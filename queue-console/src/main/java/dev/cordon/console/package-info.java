/**
 * The dashboard, on a {@linkplain dev.cordon.console.DashboardServer server of its own} or as a
 * {@linkplain dev.cordon.console.DashboardServlet servlet}. The packages below this one are internal.
 */
@NullMarked
package dev.cordon.console;

import org.jspecify.annotations.NullMarked;
