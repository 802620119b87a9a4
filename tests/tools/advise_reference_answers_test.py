"""`flow advise` on the real data sets, given only the path and the column."""

import unittest

from advising import ROOT, AdviseTest, late_by_delay

DATA = ROOT.parent / "shared" / "data"


class ReferenceAnswers(AdviseTest):
    def check(self, name, column, records, out_of_order, lags):
        advice = self.advice(DATA / name, column=column)
        self.assertEqual((advice["records"], advice["out_of_order"]), (records, out_of_order))
        for key, lag in zip(("p50_ms", "p95_ms", "p99_ms", "max_ms"), lags):
            self.assertAlmostEqual(advice[key], lag, delta=lag * 0.001)

    def check_late(self, name, column, window, expected):
        late = late_by_delay(self.advice(DATA / name, "--window", window, column=column))
        self.assertEqual({delay: late[delay] for delay in expected}, expected)

    def test_online_retail(self):
        self.check("online-retail", "InvoiceDate", 31_102, 0, (0, 0, 0, 0))
        self.check_late("online-retail", "InvoiceDate", "1m", {0: 0})

    def test_umts_phones(self):
        self.check("umts-phones", "S.Client.Detection.Time", 10_800, 3_666, (0, 162, 204, 3_457))
        self.check_late("umts-phones", "S.Client.Detection.Time", "1s", {0: 95, 100: 32, 1_000: 14, 5_000: 0})

    def test_tls_handshakes(self):
        self.check("tls-handshakes", "ts", 10_000, 7_579, (4_891, 5_996, 6_073, 90_670))
        self.check_late("tls-handshakes", "ts", "10s", {0: 3_546, 5_000: 262, 30_000: 4, 120_000: 0})

    def test_wikipedia_edits(self):
        self.check("wikipedia-edits", "time", 7_000, 0, (0, 0, 0, 0))
        self.check_late("wikipedia-edits", "time", "10m", {0: 0})


if __name__ == "__main__":
    unittest.main()
