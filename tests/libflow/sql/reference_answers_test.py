"""The reference answers for the real data sets."""

import decimal
import unittest

from scripts import ROOT, ScriptTest, table

DATA = ROOT.parent / "shared" / "data"


def watermark(delay_ms):
    """The answers' watermark is 1 ms further behind than SQL's."""
    return f"WATERMARK FOR ts AS ts - INTERVAL '{(delay_ms + 1) / 1000:.3f}' SECOND(3, 3)"


class ReferenceAnswers(ScriptTest):
    def check(self, source, key, value, size, rows, late, total, where="TRUE"):
        """Returns the largest row."""
        query = f"""SELECT window_start, {key}, {value} FROM TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL {size})
                    WHERE {where} GROUP BY window_start, window_end, {key}"""
        late_before = len(self.late_rows())
        result = [(start, key, decimal.Decimal(value)) for start, key, value in self.rows(source + query)]
        self.assertEqual((len(result), len(self.late_rows()) - late_before, sum(row[2] for row in result)),
                         (rows, late, decimal.Decimal(total)))
        start, key, value = max(result, key=lambda row: row[2])
        return start, key, f"{value.normalize():f}"

    def test_online_retail(self):
        columns = f"""InvoiceNo STRING, StockCode STRING, Description STRING, Quantity INT, InvoiceDate TIMESTAMP(3),
                      UnitPrice DECIMAL(10, 2), CustomerID DOUBLE, Country STRING, ts AS InvoiceDate, {watermark(0)}"""
        for path, rows, total, largest in [
            ("online-retail/2010-12-01.csv", 3003, "58635.56", ("2010-12-01 12:27:00", "21137", "1627.2")),
            ("online-retail", 30147, "530356.91", ("2010-12-07 15:08:00", "AMAZONFEE", "13541.33")),
        ]:
            source = table("t", columns, DATA / path)
            self.assertEqual(self.check(source, "StockCode", "SUM(Quantity * UnitPrice)", "'1' MINUTE", rows, 0, total),
                             largest)

    def test_umts_phones(self):
        for delay, rows, late, total in [(0, 5390, 95, 8902782), (100, 5391, 32, 8955076), (1000, 5399, 14, 8970001),
                                         (5000, 5406, 0, 8981610)]:
            columns = f"""`S.Client.Detection.Time` BIGINT, `S.Device.ID` STRING, `S.Http.Content.Length` BIGINT,
                          ts AS TO_TIMESTAMP_LTZ(`S.Client.Detection.Time`, 3), {watermark(delay)}"""
            source = table("t", columns, DATA / "umts-phones", options=", 'csv.field-delimiter' = ';'")
            self.check(source, "`S.Device.ID`", "SUM(`S.Http.Content.Length`)", "'1' SECOND", rows, late, total)

    def test_tls_handshakes(self):
        for delay, rows, late, total, largest in [(0, 110, 3546, 6454, 564), (5, 119, 262, 9738, 594),
                                                  (30, 121, 4, 9996, 602), (120, 121, 0, 10000, 602)]:
            columns = f"`id.resp_p` INT, ts TIMESTAMP_LTZ(3), {watermark(1000 * delay)}"
            source = table("t", columns, DATA / "tls-handshakes", "json")
            self.assertEqual(self.check(source, "`id.resp_p`", "COUNT(*)", "'10' SECOND", rows, late, total),
                             ("2018-03-24 17:16:10", 443, str(largest)))

    def test_wikipedia_edits(self):
        columns = f"`time` TIMESTAMP_LTZ(3), channel STRING, page STRING, delta INT, ts AS `time`, {watermark(0)}"
        source = table("t", columns, DATA / "wikipedia-edits", "json")
        self.assertEqual(self.check(source, "channel", "SUM(delta)", "'10' MINUTE", 705, 0, 1582961),
                         ("2015-09-12 02:00:00", "#en.wikipedia", "112708"))
        largest = self.check(source, "page", "COUNT(*)", "'1' HOUR", 5519, 0, 5708, "page IS NOT NULL")
        self.assertEqual(largest[2], "5")


if __name__ == "__main__":
    unittest.main()
