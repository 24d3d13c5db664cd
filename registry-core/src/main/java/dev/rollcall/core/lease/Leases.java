package dev.rollcall.core.lease;

import java.util.List;

/** The leases, as the reaper reads them. */
public interface Leases {
  LeaseTable.View view();

  /** A view with only those of some earlier leases that nothing has renewed or changed since. */
  LeaseTable.View recheck(List<Lease> earlier);
}
