package dev.cordon.it.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.servlet.Filter;
import java.io.IOException;
import java.util.Base64;
import org.jsoup.Connection;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.FormElement;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.security.authentication.ProviderManager;
import org.springframework.security.authentication.dao.DaoAuthenticationProvider;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.DefaultSecurityFilterChain;
import org.springframework.security.web.FilterChainProxy;
import org.springframework.security.web.authentication.www.BasicAuthenticationFilter;
import org.springframework.security.web.csrf.CsrfFilter;
import org.springframework.security.web.csrf.HttpSessionCsrfTokenRepository;
import org.springframework.security.web.servletapi.SecurityContextHolderAwareRequestFilter;

class SpringDashboardTest extends BootTestBase {
    private final Connection browser = Jsoup.newSession().ignoreHttpErrors(true).ignoreContentType(true);
    private String site;

    /**
     * Spring Security's filters, put together by hand so that the other tests' applications stay open. They permit
     * every request.
     */
    static class Security {
        @Bean
        Filter security() throws Exception {
            var users = new InMemoryUserDetailsManager(
                    User.withUsername("ops")
                            .password("{noop}secret")
                            .roles("OPS")
                            .build(),
                    User.withUsername("clerk")
                            .password("{noop}secret")
                            .roles("SALES")
                            .build());
            var roles = new SecurityContextHolderAwareRequestFilter();
            roles.afterPropertiesSet();
            return new FilterChainProxy(new DefaultSecurityFilterChain(
                    request -> true,
                    new CsrfFilter(new HttpSessionCsrfTokenRepository()),
                    new BasicAuthenticationFilter(new ProviderManager(new DaoAuthenticationProvider(users))),
                    roles));
        }
    }

    @Test
    void itIsOffUntilEnabled() throws IOException {
        serve();

        assertThat(request("/cordon/", null).execute().statusCode()).isEqualTo(404);
    }

    @Test
    void itDoesNotStartOpenToAnonymousCallers() {
        set("cordon.dashboard.enabled=true");

        assertThatThrownBy(this::serve).hasStackTraceContaining("needs a role or a password");
    }

    @Test
    void aMistakeInCordonsSettingsIsNotReportedAsTheWebServers() {
        set("cordon.dashboard.enabled=true", "cordon.dashboard.password=secret", "cordon.data-source=jobs");

        assertThatThrownBy(this::serve)
                .hasMessageContaining("No DataSource bean is named")
                .hasMessageNotContaining("web server");
    }

    @Test
    void aPasswordGuardsItUnderAnyPath() throws IOException {
        set(
                "cordon.dashboard.enabled=true",
                "cordon.dashboard.password=secret",
                "cordon.dashboard.path=admin/queue/",
                "server.servlet.context-path=/shop");
        serve();

        assertThat(request("/shop/admin/queue/", null).execute().statusCode()).isEqualTo(401);
        Document overview = request("/shop/admin/queue", "anyone").get();
        assertThat(overview.title()).startsWith("Overview");
        assertThat(request(overview.expectFirst("link[rel=stylesheet]").attr("href"), "anyone")
                        .execute()
                        .contentType())
                .startsWith("text/css");
    }

    @Test
    void aRoleGuardsItAndItsFormsPassSpringSecurity() throws IOException {
        set("cordon.dashboard.enabled=true", "cordon.dashboard.role=OPS");
        Inbox inbox = serve(Security.class, Inbox.class).getBean(Inbox.class);

        assertThat(request("/cordon/", null).execute().statusCode()).isEqualTo(403);
        assertThat(request("/cordon/", "clerk").execute().statusCode()).isEqualTo(403);
        FormElement form = request("/cordon/enqueue", "ops").get().expectForm("form[method=post]");
        form.expectFirst("[name=kind]").val("letter");
        form.expectFirst("textarea").text("{\"text\": \"Grüße\"}");

        assertThat(signedIn(form.submit(), "ops")
                        .execute()
                        .parse()
                        .select(".notice")
                        .text())
                .startsWith("Enqueued task");
        eventually(() -> assertThat(inbox.letters).containsExactly(new Letter("Grüße")));
    }

    private ConfigurableApplicationContext serve(Class<?>... beans) {
        autoConfigure("(Tomcat)?ServletWebServer(Factory)?|DispatcherServlet");
        set("server.port=0", "server.address=127.0.0.1", "server.shutdown=immediate");
        ConfigurableApplicationContext context = start(application(beans).web(WebApplicationType.SERVLET));
        site = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
        return context;
    }

    private Connection request(String path, String user) {
        return signedIn(browser.newRequest().url(site + path), user);
    }

    private static Connection signedIn(Connection request, String user) {
        return user == null ? request : request.header("Authorization", basic(user));
    }

    static String basic(String user) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":secret").getBytes(UTF_8));
    }
}
