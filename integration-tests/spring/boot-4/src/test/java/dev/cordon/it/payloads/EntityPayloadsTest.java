package dev.cordon.it.payloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Set;
import org.hibernate.bytecode.internal.bytebuddy.BytecodeProviderImpl;
import org.hibernate.proxy.HibernateProxy;
import org.hibernate.proxy.pojo.bytebuddy.ByteBuddyProxyFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An entity is a proxy or not depending on how it was loaded, so both must be accepted. */
class EntityPayloadsTest {
    public static class Customer {
        private String name;
        long version;

        public String getName() {
            return name;
        }
    }

    record Invoice(Customer customer) {}

    private static Customer proxyOf(String name, long version) {
        Customer entity = new Customer();
        entity.name = name;
        entity.version = version;
        var factory = new ByteBuddyProxyFactory(new BytecodeProviderImpl().getByteBuddyProxyHelper());
        factory.postInstantiate("Customer", Customer.class, Set.of(HibernateProxy.class), null, null, null);
        HibernateProxy proxy = factory.getProxy(1, null);
        proxy.getHibernateLazyInitializer().setImplementation(entity);
        return (Customer) proxy;
    }

    @ParameterizedTest
    @EnumSource
    void aProxyArrivesAsItsEntityOrIsRefusedIfAFieldWouldBeLost(Codec codec) throws IOException {
        Invoice invoice = new Invoice(proxyOf("Ada", 0));

        assertThat(codec.encode(invoice)).doesNotContain("hibernate");
        assertThat(codec.send(invoice, Invoice.class).customer().name).isEqualTo("Ada");
        assertThatThrownBy(() -> codec.encode(new Invoice(proxyOf("Ada", 1))))
                .hasMessageContaining("Invoice.customer.version");
    }
}
