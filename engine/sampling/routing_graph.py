"""The graph on which routes are planned: along roads or across open terrain, and always within the accessible area."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from osgeo import ogr
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import Delaunay, KDTree

from ..core.arrays import FloatArray, IntArray
from ..io.errors import translate_read_errors
from ..io.vector.geometry import create_linestring, create_points, get_layer_polygons
from ..io.vector.longitudes import iter_simple_geometries
from ..io.vector.read import VectorLayer
from ..runtime.errors import UserError
from ..runtime.feedback import Feedback
from ..runtime.messages import tr
from .routing import START_NODE
from .search_region import SearchRegion

_NEIGHBOUR_COUNT = 16  # Edges from each node in open terrain.
_ROAD_NODE_SPACING_M = 10.0  # A route can leave a road only at a node.
_MAX_ROAD_NODE_COUNT = 20_000  # The spacing is increased to stay near this number.
_MAX_ROAD_GAP_M = 25.0  # A road that ends within this distance of another is connected to it.
_BOUNDARY_INSETS_PER_CELL = 50  # Nodes along the boundary of the accessible area are 1/50 of a cell inside it.


class RoutingGraph:
    """An undirected graph of straight edges.

    Its nodes are the start, then the candidates, then the vertices of the roads or else of the accessible area.
    """

    xy: FloatArray  # (node_count, 2) In the map's CRS.
    coordinates_m: FloatArray  # (node_count, 2) East and north of the start.
    edges: IntArray  # (edge_count, 2) Distinct, with the lower node first.

    def __init__(
        self,
        region: SearchRegion,
        candidate_xy: FloatArray,
        roads: VectorLayer | None,
        access: VectorLayer | None,
        feedback: Feedback,
    ) -> None:
        self.xy = np.concatenate([region.start_xy[np.newaxis], candidate_xy])
        self._has_roads = roads is not None
        self._road_edges: set[tuple[int, int]] = set()
        self._accessible_area: ogr.PreparedGeometry | None = None

        boundary_rings = [] if access is None else self._restrict_access(region, access)
        if roads is None:
            boundary_edges = self._add_polylines(boundary_rings)
            terrain_edges = _build_terrain_edges((self.xy - region.start_xy) * region.metres_per_unit)
            edges = np.concatenate([boundary_edges, terrain_edges])
        else:
            edges = self._add_roads(region, roads)
        edges = np.unique(np.sort(edges, axis=1), axis=0)
        self.edges = edges[[self._is_accessible(edge, feedback) for edge in edges]]
        self.coordinates_m = region.to_local_metres(self.xy)

    def split_path(self, path: IntArray, feedback: Feedback) -> list[tuple[bool, IntArray]]:
        """Split the nodes `path` into parts `(is_on_road, nodes)`. Without roads, the one part is also straightened."""
        if not self._has_roads:
            return [(False, self._straighten_path(path, feedback))]
        path_edges = np.sort(_pair_consecutive(path), axis=1).tolist()
        is_on_road = np.array([tuple(edge) in self._road_edges for edge in path_edges])
        breakpoints = np.r_[0, np.flatnonzero(np.diff(is_on_road)) + 1, len(is_on_road)]
        return [(bool(is_on_road[start]), path[start : end + 1]) for start, end in pairwise(breakpoints)]

    def _straighten_path(self, path: IntArray, feedback: Feedback) -> IntArray:
        """Go from each node directly to the last node of `path` that is in line of sight (string pulling)."""
        last_index = len(path) - 1
        retained_indices = [0]
        while retained_indices[-1] < last_index:
            current_index = retained_indices[-1]
            next_index = last_index
            while next_index > current_index + 1:
                if self._is_accessible(path[[current_index, next_index]], feedback):
                    break
                next_index -= 1
            retained_indices.append(next_index)
        return path[retained_indices]

    def _is_accessible(self, edge: IntArray, feedback: Feedback) -> bool:
        feedback.check_cancelled()
        if self._accessible_area is None:
            return True
        return bool(self._accessible_area.Contains(create_linestring(self.xy[edge])))

    def _restrict_access(self, region: SearchRegion, access: VectorLayer) -> list[FloatArray]:
        """Set the accessible area to the polygons of `access`, and return rings just inside its boundary."""
        with translate_read_errors(access.table.name):
            accessible_area = region.clip_polygons(get_layer_polygons(access).values())
            start_point = next(create_points(region.start_xy[np.newaxis]))
            if not accessible_area.Intersects(start_point):
                message = tr("The start lies outside {layer}. Move it, or add the way in to the accessible ground.")
                raise UserError(message.format(layer=access.table.name))
            self._accessible_area = accessible_area.CreatePreparedGeometry()

            cell_width = region.grid.transform[1]
            inset = cell_width / _BOUNDARY_INSETS_PER_CELL
            quadrant_segment_count = 1
            inner_area = accessible_area.Buffer(-inset, quadrant_segment_count).SimplifyPreserveTopology(inset / 2)
            return [np.array(ring.GetPoints()) for polygon in iter_simple_geometries(inner_area) for ring in polygon]

    def _add_polylines(self, polylines: Sequence[FloatArray]) -> IntArray:
        """Append the distinct vertices of `polylines` to the nodes, and return the edges along them."""
        all_vertices = np.concatenate([np.empty((0, 2)), *polylines])
        distinct_vertices, vertex_indices = np.unique(all_vertices, axis=0, return_inverse=True)
        nodes = len(self.xy) + vertex_indices.ravel()
        self.xy = np.concatenate([self.xy, distinct_vertices])
        line_indices = np.repeat(np.arange(len(polylines)), [len(polyline) for polyline in polylines])
        return _pair_consecutive(nodes)[np.diff(line_indices) == 0]

    def _add_roads(self, region: SearchRegion, roads: VectorLayer) -> IntArray:
        """Append the nodes of `roads`. Return their edges, one from each other node to a road, and those over gaps."""
        first_road_node = len(self.xy)
        with translate_read_errors(roads.table.name):
            network = region.clip_lines(roads.geometries.values())
            if network.IsEmpty():
                message = tr("{layer} has no lines within reach of the start. Check the start and the distance.")
                raise UserError(message.format(layer=roads.table.name))
            min_spacing = _ROAD_NODE_SPACING_M / region.metres_per_unit.max()
            network.Segmentize(max(min_spacing, network.Length() / _MAX_ROAD_NODE_COUNT))
            road_edges = self._add_polylines([np.array(line.GetPoints()) for line in iter_simple_geometries(network)])
        self._road_edges = set(map(tuple, np.sort(road_edges, axis=1).tolist()))

        coordinates_m = self.xy * region.metres_per_unit
        road_tree = KDTree(coordinates_m[first_road_node:])
        _, nearest_indices = road_tree.query(coordinates_m[:first_road_node])
        off_road_edges = np.column_stack([np.arange(first_road_node), first_road_node + nearest_indices])

        degrees = np.bincount(road_edges.ravel(), minlength=len(self.xy))
        dead_ends = np.flatnonzero(degrees == 1)
        nearby_indices = road_tree.query_ball_point(coordinates_m[dead_ends], r=_MAX_ROAD_GAP_M)
        gaps = [
            (dead_end, first_road_node + index)
            for dead_end, indices in zip(dead_ends, nearby_indices, strict=True)
            for index in indices
        ]
        gap_edges = np.array(gaps, dtype=int).reshape(-1, 2)
        # An edge from a dead end to its own road closes no gap, and would cut across the last bend.
        road_labels = _label_road_sections(road_edges, degrees)
        joins_other_road = road_labels[gap_edges[:, 0]] != road_labels[gap_edges[:, 1]]
        return np.concatenate([road_edges, off_road_edges, gap_edges[joins_other_road]])


def _pair_consecutive(nodes: IntArray) -> IntArray:
    return np.column_stack([nodes[:-1], nodes[1:]])


def _label_road_sections(road_edges: IntArray, degrees: IntArray) -> IntArray:
    """Return a label for each node that is equal for nodes connected without passing a junction."""
    node_count = len(degrees)
    sources, targets = road_edges[(degrees[road_edges] <= 2).all(axis=1)].astype(np.int32).T
    graph = sparse.coo_array((np.ones(len(sources)), (sources, targets)), shape=(node_count, node_count))
    _, labels = connected_components(graph, directed=False)
    return labels


def _build_terrain_edges(coordinates_m: FloatArray) -> IntArray:
    """Return edges from each node to the start, to its nearest neighbours and to its Delaunay neighbours.

    The Delaunay triangulation connects clusters of nodes that the nearest neighbours alone would leave separate.
    """
    node_count = len(coordinates_m)
    nodes = np.arange(node_count)
    edge_groups = [np.column_stack([nodes, np.full(node_count, START_NODE)])]
    _, nearest_nodes = KDTree(coordinates_m).query(coordinates_m, k=min(_NEIGHBOUR_COUNT + 1, node_count))
    edge_groups += [np.column_stack([nodes, neighbours]) for neighbours in nearest_nodes.T]
    if node_count > _NEIGHBOUR_COUNT:
        # QJ perturbs the input, which would otherwise be degenerate: cell centres are collinear and cocircular.
        triangles = Delaunay(coordinates_m, qhull_options="QJ").simplices
        edge_groups += [triangles[:, side] for side in ([0, 1], [1, 2], [0, 2])]
    return np.concatenate(edge_groups)
