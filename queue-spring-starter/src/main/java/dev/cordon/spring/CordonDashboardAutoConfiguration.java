package dev.cordon.spring;

import dev.cordon.WorkQueue;
import dev.cordon.console.DashboardOptions;
import dev.cordon.console.DashboardServlet;
import dev.cordon.spring.config.CordonProperties;
import dev.cordon.spring.config.DashboardProperties;
import dev.cordon.spring.config.SetupException;
import jakarta.servlet.GenericServlet;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/** Mounts the dashboard in a servlet application that sets {@code cordon.dashboard.enabled}. */
@AutoConfiguration(after = CordonAutoConfiguration.class)
@ConditionalOnBean(CordonProperties.class)
@ConditionalOnBooleanProperty("cordon.dashboard.enabled")
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public final class CordonDashboardAutoConfiguration {
    private static final String CONSOLE = "dev.cordon.console.DashboardServlet";

    private CordonDashboardAutoConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnMissingClass(CONSOLE)
    static class Missing {
        @Bean
        Object cordonDashboard() {
            throw new SetupException(
                    "cordon.dashboard.enabled is true, but the dashboard is not on the class path.",
                    "Add the dependency dev.cordon:queue-console.");
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = CONSOLE)
    static class Mount {
        private static final Pattern PATH = Pattern.compile("/?([\\w.-]+(?:/[\\w.-]+)*)/?");

        @Bean
        @Lazy(false)
        ServletHolder cordonDashboard(WorkQueue queue, CordonProperties properties) {
            DashboardProperties settings = properties.dashboard();
            return SetupException.checking("cordon.dashboard", () -> {
                DashboardOptions options = DashboardOptions.defaults()
                        .label("Schema " + properties.schema())
                        .readOnly(settings.readOnly())
                        .password(settings.password())
                        .allowedHosts(settings.allowedHosts());
                return new ServletHolder(new DashboardServlet(queue, options, settings.role(), Mount::csrfField));
            });
        }

        /**
         * The web server needs this bean to start. The queue is looked up later, so that its errors are not reported as
         * the server's.
         */
        @Bean
        ServletRegistrationBean<Servlet> cordonDashboardRegistration(
                ObjectProvider<ServletHolder> dashboard, Environment environment) {
            DashboardProperties settings =
                    Binder.get(environment).bindOrCreate("cordon.dashboard", DashboardProperties.class);
            Matcher path = PATH.matcher(settings.path().strip());
            if (!path.matches()) {
                throw new SetupException(
                        "cordon.dashboard.path is not a plain path below the root.",
                        "Write it as /cordon or /admin/queue.");
            }
            Servlet deferred = new GenericServlet() {
                @Override
                public void service(ServletRequest request, ServletResponse response)
                        throws ServletException, IOException {
                    dashboard.getObject().servlet().service(request, response);
                }
            };
            return new ServletRegistrationBean<>(deferred, "/" + path.group(1) + "/*");
        }

        /** Not a servlet itself, since the web server would also create a servlet bean as it starts. */
        record ServletHolder(DashboardServlet servlet) implements DisposableBean {
            @Override
            public void destroy() {
                servlet.destroy();
            }
        }

        /** Spring Security, where an application has it, refuses a form that lacks its token. */
        private static Map<String, String> csrfField(HttpServletRequest request) {
            Object token = request.getAttribute("org.springframework.security.web.csrf.CsrfToken");
            if (token == null) {
                return Map.of();
            }
            BeanWrapper csrf = PropertyAccessorFactory.forBeanPropertyAccess(token);
            return Map.of(
                    String.valueOf(csrf.getPropertyValue("parameterName")),
                    String.valueOf(csrf.getPropertyValue("token")));
        }
    }
}
