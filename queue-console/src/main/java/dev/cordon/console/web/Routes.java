package dev.cordon.console.web;

import dev.cordon.console.web.http.DashboardResponse;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** The addresses that the dashboard serves. Each class of pages adds its own. */
final class Routes {
    final Map<String, Function<PageContext, DashboardResponse>> pages = new HashMap<>();
    final Map<String, Function<PageContext, DashboardResponse>> changes = new HashMap<>();

    void get(String path, Function<PageContext, DashboardResponse> page) {
        pages.put(path, page);
    }

    void post(String path, Function<PageContext, DashboardResponse> change) {
        changes.put(path, change);
    }
}
