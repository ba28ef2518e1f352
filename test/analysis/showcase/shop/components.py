import dagster as dg


class Mirror(dg.Component, dg.Model, dg.Resolvable):
    specs: list[dg.ResolvedAssetSpec]

    def build_defs(self, context):
        @dg.multi_asset(specs=self.specs)
        def mirror(): ...

        return dg.Definitions(assets=[mirror])
