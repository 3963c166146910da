package dev.cordon.it.support;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import javax.sql.DataSource;

/** Wraps data sources to simulate pools that Cordon does not know. */
public final class OpaqueDataSources {
    private static final Set<Class<?>> JDBC_TYPES =
            Set.of(Connection.class, Statement.class, PreparedStatement.class, DatabaseMetaData.class);

    private OpaqueDataSources() {}

    /** It hides which pool it wraps, and hands out that pool's connections. */
    public static DataSource hidingThePool(DataSource pool) {
        return (DataSource) hiding(DataSource.class, pool, Set.of());
    }

    /** It also hides the driver's connections and statements. */
    public static DataSource hidingTheDriver(DataSource pool) {
        return (DataSource) hiding(DataSource.class, pool, JDBC_TYPES);
    }

    public static Object invoke(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static Object hiding(Class<?> type, Object target, Set<Class<?>> alsoHidden) {
        return Proxy.newProxyInstance(
                OpaqueDataSources.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getName().equals("unwrap")) {
                        throw new SQLException("Not a wrapper");
                    }
                    if (method.getName().equals("isWrapperFor")) {
                        return false;
                    }
                    Object result = invoke(target, method, arguments);
                    return alsoHidden.contains(method.getReturnType())
                            ? hiding(method.getReturnType(), result, alsoHidden)
                            : result;
                });
    }
}
